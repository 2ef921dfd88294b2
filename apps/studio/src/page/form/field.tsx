import { X } from "lucide-react";
import { IconButton } from "../ui/parts.tsx";
import { type FieldProps, idOf, useForm } from "./context.ts";
import type { Path } from "./draft.ts";
import { FormMenu } from "./form-menu.tsx";
import { alternativeFor, shapeOf } from "./schema.ts";
import { isPlain, Value } from "./value.tsx";
import { helpAt, isMainPart, labelAt } from "./words.ts";

/** A description, with its `code` set as code. */
function Help({ path, text }: { path: Path; text?: string }) {
  if (!text) return null;
  return (
    <p className="help" id={`${idOf(path)}-help`}>
      {[...text.split("`").entries()].map(([index, part]) => (index % 2 ? <code key={index}>{part}</code> : part))}
    </p>
  );
}

/** One key of the file: its label, its control, what it means and what is wrong with it. */
export function Field({ onRemove, ...field }: Omit<FieldProps, "label"> & { onRemove?: () => void }) {
  const { draft, attend } = useForm();
  const { path, schema } = field;
  const label = labelAt(path);
  const chosen = alternativeFor(schema, draft.get(path));
  const shape = shapeOf(chosen);
  const plain = isPlain(chosen);
  const short = plain && (shape !== "text" || path.at(-1) === "id");
  const help = <Help path={path} text={helpAt(path) ?? schema.description ?? chosen.description} />;
  // The page's own heading already names it.
  if (shape === "group" && isMainPart(path))
    return <Value {...field} label={`the ${label.replace(/^.(?=[a-z]+$)/, (first) => first.toLowerCase())}`} />;
  return (
    <div className={`field ${plain ? "plain" : shape}${short ? " short" : ""}`} onFocusCapture={() => attend(path)}>
      <div className="field-head">
        {plain && shape !== "tuple" ? <label htmlFor={idOf(path)}>{label}</label> : <span>{label}</span>}
        <span className="tools">
          <FormMenu {...field} label={label} />
          {onRemove && <IconButton icon={X} label={`Remove ${label}`} onClick={onRemove} />}
        </span>
      </div>
      {!plain && help}
      <Value {...field} label={label} />
      {plain && help}
    </div>
  );
}
