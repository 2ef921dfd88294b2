import { X } from "lucide-react";
import { IconButton } from "../ui/parts.tsx";
import { type FieldProps, idOf, useForm } from "./context.ts";
import type { Path } from "./draft.ts";
import { Problems } from "./inputs.tsx";
import { alternativeFor, blank, shapeOf, typeName, variantFor } from "./schema.ts";
import { FormMenu, isPlain, Value } from "./value.tsx";
import { helpAt, isMainPart, labelAt, wordFor } from "./words.ts";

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

/** The `type` of an object that comes in several. */
export function TypeField({ schema, path }: Pick<FieldProps, "schema" | "path">) {
  const { draft, write } = useForm();
  const at = [...path, "type"];
  const current = variantFor(schema, draft.get(path));

  /** Keeps what the new type also has, and adds what it needs. */
  function change(type: string): void {
    const next = variantFor(schema, { type });
    const lost = draft.keys(path).filter((key) => current.properties![key] && !next.properties![key]);
    let edited = draft.with(draft.remove(...lost.map((key) => [...path, key])));
    for (const [key, value] of Object.entries(blank(next) as object)) {
      if (key === "type" || edited.get([...path, key]) === undefined)
        edited = edited.with(edited.set([...path, key], value));
    }
    write(edited.text);
  }

  return (
    <div className="field plain short">
      <div className="field-head">
        <label htmlFor={idOf(at)}>Type</label>
      </div>
      <select id={idOf(at)} value={draft.typed(at)} onChange={({ target }) => change(target.value)}>
        {typeName(current) !== draft.typed(at) && <option value={draft.typed(at)}>Choose…</option>}
        {schema.oneOf!.map(typeName).map((name) => (
          <option key={name} value={name}>
            {wordFor(name)}
          </option>
        ))}
      </select>
      <Problems path={at} />
    </div>
  );
}
