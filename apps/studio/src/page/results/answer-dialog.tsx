import { X } from "lucide-react";
import { useEffect, useRef } from "react";
import type { AnswerDetail } from "../../server/routes/results.ts";
import { address, useApi } from "../api.ts";
import { Failure, IconButton } from "../ui/parts.tsx";
import { PromptView } from "../ui/prompt.tsx";
import { count, when } from "../ui/text.ts";
import type { TabProps } from "./results.tsx";

/** One row in full, with the prompt and the reply behind it. */
export function AnswerDialog({
  at,
  table,
  index,
  onClose,
}: Pick<TabProps, "at"> & { table: string; index: number; onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const { data, error } = useApi<AnswerDetail>(address("/results/answer", { ...at, table, index }));
  useEffect(() => dialog.current!.showModal(), []);
  return (
    <dialog ref={dialog} className="drawer" aria-labelledby="row-title" closedby="any" onClose={onClose}>
      <div className="section-head">
        <h2 id="row-title">Row {count(index + 1)}</h2>
        <IconButton icon={X} label="Close" onClick={() => dialog.current!.close()} />
      </div>
      <Failure error={error} />
      {data && data.exchanges.length > 1 && (
        <p className="help">Several versions of this question got this same reply. The newest is first.</p>
      )}
      {data?.exchanges.map(({ time, prompt, reply }) => (
        <section key={time}>
          <h3>Prompt and reply, {when(time)}</h3>
          <PromptView prompt={prompt} reply={reply} />
        </section>
      ))}
      <h3>As recorded</h3>
      <dl className="record">
        {data?.fields.map(({ name, value }) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </dialog>
  );
}
