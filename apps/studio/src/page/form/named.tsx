import { Plus, X } from "lucide-react";
import { IconButton } from "../ui/parts.tsx";
import { sentence } from "../ui/text.ts";
import { type FieldProps, idOf, useForm, whenDrawn } from "./context.ts";
import { FormMenu } from "./form-menu.tsx";
import { NameInput, Problems } from "./inputs.tsx";
import { alternativeFor, blank, valuesOf } from "./schema.ts";
import { isPlain, Value } from "./value.tsx";
import { entryAt } from "./words.ts";

/** Values under names of the user's own, such as attributes with their levels, or levels with their shares. */
export function Named({ schema, path, label, optional }: FieldProps) {
  const { draft, write } = useForm();
  const names = draft.keys(path);
  const values = valuesOf(schema);
  const noun = entryAt(path);

  function add(button: HTMLElement): void {
    let name = `new ${noun}`;
    for (let number = 2; names.includes(name); number++) name = `new ${noun} ${number}`;
    write(draft.set([...path, name], blank(values)));
    whenDrawn(() => button.parentElement!.querySelector<HTMLElement>(":scope > ul > :last-child input")?.focus());
  }

  return (
    <fieldset className="entries" id={idOf(path)} aria-label={label}>
      {names.length > 0 && (
        <ul>
          {/* By place, so that a name keeps the keyboard while it is retyped. */}
          {[...names.entries()].map(([place, name]) => {
            const field = { schema: values, path: [...path, name], label: name };
            const title = <NameInput path={field.path} label={`${sentence(noun)} ${place + 1}`} />;
            const tools = (
              <span className="tools">
                <FormMenu {...field} />
                <IconButton
                  icon={X}
                  label={`Remove ${name}`}
                  onClick={() => write(draft.remove(optional && names.length === 1 ? path : field.path))}
                />
              </span>
            );
            const plain = isPlain(alternativeFor(values, draft.get(field.path)));
            return (
              <li key={place} className={plain ? "line pair" : "box"}>
                {plain ? (
                  title
                ) : (
                  <div className="line">
                    {title}
                    {tools}
                  </div>
                )}
                <Value {...field} />
                {plain && tools}
              </li>
            );
          })}
        </ul>
      )}
      <Problems path={path} shownBelow={(step) => names.includes(step)} />
      <button type="button" className="add" onClick={({ currentTarget }) => add(currentTarget)}>
        <Plus />
        Add {noun}
      </button>
    </fieldset>
  );
}
