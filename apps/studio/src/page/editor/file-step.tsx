import { useForm } from "../form/context.ts";
import { Note } from "../ui/parts.tsx";
import { PageHead } from "../ui/shell.tsx";

export function FileStep() {
  const { study, draft, write, problems } = useForm();
  const lines = draft.text.split("\n");
  return (
    <div className="split">
      <div>
        <PageHead
          title="Study file"
          lead="The whole study is this one file. The forms edit it, and the command line runs it."
        />
        <div className="source">
          <pre aria-hidden="true">{lines.map((_, index) => `${index + 1}\n`)}</pre>
          <textarea
            aria-label={study}
            spellCheck={false}
            wrap="off"
            rows={lines.length + 1}
            value={draft.text}
            onChange={({ target }) => write(target.value)}
          />
        </div>
      </div>
      <div className="beside">
        {problems.length === 0 && (
          <Note tone="good" title="Ready to run">
            It is saved as <code>{study}</code>.
          </Note>
        )}
        {problems.map(({ path, line, message }) => (
          <Note key={`${path} ${message}`} tone="caution" title={line ? `Line ${line}` : undefined}>
            <p>{message}</p>
          </Note>
        ))}
      </div>
    </div>
  );
}
