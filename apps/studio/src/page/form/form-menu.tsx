import { SlidersHorizontal } from "lucide-react";
import { useState } from "react";
import { type FieldProps, focusOn, useForm } from "./context.ts";
import { alternativeFor, alternatives, recast, shapeOf } from "./schema.ts";
import { shapeName } from "./words.ts";

/** Where a value can take several forms, such as an option with or without settings, a menu to pick one. */
export function FormMenu({ schema, path, label }: FieldProps) {
  const { draft, write } = useForm();
  // Looking at another form and coming straight back loses nothing.
  const [left, setLeft] = useState<{ form: number; value: unknown; text: string }>();
  const all = alternatives(schema);
  // One box takes both words and numbers.
  const forms = all.filter((each) => shapeOf(each) !== "number" || !all.some((other) => shapeOf(other) === "text"));
  if (forms.length < 2) return null;
  const value = draft.get(path);
  const current = Math.max(0, forms.indexOf(alternativeFor(schema, value)));
  function change(form: number): void {
    const first = left?.text === draft.text ? left : { form: current, value: draft.copy(path) };
    const text = draft.set(path, (form === first.form ? first.value : undefined) ?? recast(value, forms[form]!));
    setLeft({ ...first, text });
    write(text);
    focusOn(path);
  }
  return (
    <span className="icon menu" title={`Form of ${label}`}>
      <SlidersHorizontal />
      <select aria-label={`Form of ${label}`} value={current} onChange={({ target }) => change(Number(target.value))}>
        {[...forms.entries()].map(([index, each]) => (
          <option key={index} value={index}>
            {shapeName(shapeOf(each), path)}
            {each.items?.type === "array" && " of lists"}
          </option>
        ))}
      </select>
    </span>
  );
}
