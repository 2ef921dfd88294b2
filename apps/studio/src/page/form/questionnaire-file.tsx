import { Link } from "wouter";
import { stepLink } from "../links.ts";
import { Note } from "../ui/parts.tsx";
import { FormContext, useForm } from "./context.ts";
import { Group } from "./group.tsx";
import { alternativeFor, isRecord, type Schema } from "./schema.ts";

const path = ["instrument"];

/** The forms of a questionnaire that the study keeps in a file of its own. They edit that file. */
export function QuestionnaireFile({ schema = {} }: { schema?: Schema }) {
  const form = useForm();
  const { questionnaire } = form;
  if (!questionnaire) return null;
  const value = questionnaire.draft.get(path);
  if (questionnaire.draft.broken || !isRecord(value)) {
    return (
      <Note tone="caution">
        <code>{questionnaire.file}</code> cannot be read as a questionnaire. Mend its text under{" "}
        <Link href={stepLink(form.file, "file")}>File</Link>.
      </Note>
    );
  }
  return (
    <FormContext value={{ ...form, ...questionnaire }}>
      <p className="help">
        These questions are saved in <code>{questionnaire.file}</code>, so an edit reaches every study that names it.
      </p>
      <Group schema={alternativeFor(schema, value)} path={path} label="the questionnaire" only={() => true} />
    </FormContext>
  );
}
