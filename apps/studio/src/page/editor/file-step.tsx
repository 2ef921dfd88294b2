import { type Sheet, useForm } from "../form/context.ts";
import { Note } from "../ui/parts.tsx";
import { PageHead } from "../ui/shell.tsx";
import type { StepProps } from "./steps.ts";

function Source({ file, draft, write }: Sheet) {
  const lines = draft.text.split("\n");
  return (
    <div className="source">
      <pre aria-hidden="true">{lines.map((_, index) => `${index + 1}\n`)}</pre>
      <textarea
        aria-label={file}
        spellCheck={false}
        wrap="off"
        rows={lines.length + 1}
        value={draft.text}
        onChange={({ target }) => write(target.value)}
      />
    </div>
  );
}

export function FileStep({ names, check, sound }: StepProps) {
  const form = useForm();
  return (
    <div className="split">
      <div>
        <PageHead title="Study file" lead="The forms edit this text, and the command line runs it." />
        <Source {...form} />
        {form.questionnaire && (
          <>
            <h2>Its questionnaire, in {names.questionnaire}</h2>
            <Source {...form.questionnaire} />
          </>
        )}
      </div>
      <div className="beside">
        {sound && (
          <Note tone="good" title="Ready to run">
            It is saved as <code>{names.study}</code>.
          </Note>
        )}
        {check?.problems.map(({ path, line, message, apart }) => (
          <Note
            key={`${path} ${message}`}
            tone="caution"
            title={line ? `Line ${line}${apart ? ` of ${names.questionnaire}` : ""}` : undefined}
          >
            <p>{message}</p>
          </Note>
        ))}
      </div>
    </div>
  );
}
