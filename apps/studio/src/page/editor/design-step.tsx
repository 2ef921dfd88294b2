import { useState } from "react";
import type { Prompt } from "../../server/prompt.ts";
import { address, useApi } from "../api.ts";
import { useForm } from "../form/context.ts";
import type { Draft, Path } from "../form/draft.ts";
import { Group } from "../form/group.tsx";
import { Failure, Note, Pager, Waiting } from "../ui/parts.tsx";
import { PromptView } from "../ui/prompt.tsx";
import { PageHead } from "../ui/shell.tsx";
import { ProblemList } from "./problem-list.tsx";
import { designOf, type StepProps, stepOf } from "./steps.ts";

/** Enough of a wording to find it in a prompt. */
const OPENING_WORDS = /^[^{\n]{0,60}/;

/** What picks out the prompts of the item, guide question or rating that is being edited. */
function subjectAt(draft: Draft, path: Path): { id?: string; words?: string } {
  const item = path.lastIndexOf("items");
  if (item >= 0 && path.length > item + 1) return { id: draft.typed([...path.slice(0, item + 2), "id"]) };
  if (!["guide", "stances", "dimensions"].includes(String(path[0])) || path.length < 2) return {};
  const entry = path.slice(0, 2);
  const text = draft.get([...entry, "text"]) ?? draft.get(entry);
  return typeof text === "string" ? { words: text.match(OPENING_WORDS)![0].trim() } : {};
}

function PromptPreview({ names: { study }, sound, attended }: StepProps) {
  const { draft, questionnaire } = useForm();
  const subject = subjectAt((attended[0] === "instrument" && questionnaire?.draft) || draft, attended);
  const { data, error } = useApi<Prompt[]>(
    sound ? address("/study/prompts", { study, version: sound, ...subject }) : null,
  );
  const [chosen, setChosen] = useState(0);
  const index = data && chosen < data.length ? chosen : 0;
  return (
    <section className="card" aria-label="Prompt preview">
      <div className="section-head">
        <h2>What the model is sent</h2>
        <Pager what="prompt" index={index} length={data?.length ?? 0} onChange={setChosen} />
      </div>
      <Failure error={error} />
      {data?.[index] && <PromptView prompt={data[index]} />}
      {data?.length === 0 && <p className="help">No request in the start of a rehearsal reached this question.</p>}
      {!data && !error && <Waiting>Rehearsing…</Waiting>}
      <p className="help">
        Word for word. Where a prompt quotes an earlier answer, a made-up one stands in. Nothing is sent until you run
        the study.
      </p>
    </section>
  );
}

export function DesignStep(props: StepProps) {
  const { draft } = useForm();
  const { name, lead, usual } = designOf(props.kind);
  return (
    <div className="split">
      <div>
        <PageHead title={name} lead={lead} />
        {draft.preface && (
          <Note title="From the top of the study file">
            <p>{draft.preface}</p>
          </Note>
        )}
        <Group
          schema={props.schema}
          path={[]}
          label="the study"
          usual={usual}
          only={(key) => stepOf([key]) === "design"}
        />
        {props.next}
      </div>
      <div className="beside">{props.check?.problems.length ? <ProblemList /> : <PromptPreview {...props} />}</div>
    </div>
  );
}
