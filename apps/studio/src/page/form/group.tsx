import { Plus } from "lucide-react";
import { useState } from "react";
import { type FieldProps, focusOn, idOf, problemsUnder, useForm } from "./context.ts";
import { Field } from "./field.tsx";
import { Problems } from "./inputs.tsx";
import { QuestionnaireFile } from "./questionnaire-file.tsx";
import { alternativeFor, blank, shapeOf, variantFor } from "./schema.ts";
import { TypeField } from "./type-field.tsx";
import { isShortcut, labelAt, usualAt } from "./words.ts";

/** Lists that take the place of the lists that their entries can hold. */
const NESTS: Record<string, string[]> = { blocks: ["items"], rounds: ["items", "blocks"] };

interface GroupProps extends Pick<FieldProps, "schema" | "path" | "label"> {
  /** Which keys belong here, when others are shown elsewhere. */
  only?: (key: string) => boolean;
  /** Shown first, even without a value. */
  usual?: string[];
}

/** The keys of an object that are in use, and a menu of the rest. */
export function Group({ schema, path, label, only, usual = usualAt(path) }: GroupProps) {
  const { draft, write, problems } = useForm();
  const [added, setAdded] = useState<string[]>([]);
  const { properties = {}, required = [] } = variantFor(schema, draft.get(path));
  const isKnown = (key: string) => Object.hasOwn(properties, key);
  const belongs = (key: string) => (only?.(key) ?? true) && !(schema.oneOf && key === "type");
  const written = draft.keys(path);
  const faulty = problemsUnder(problems, path).map((problem) => String(problem.path[path.length]));
  const shown = [
    ...new Set([
      ...usual.filter(isKnown),
      ...written.filter((key) => !added.includes(key)),
      ...[...required, ...added, ...faulty].filter(isKnown),
    ]),
  ].filter(belongs);
  const others = Object.keys(properties).filter((key) => belongs(key) && !shown.includes(key));

  function add(key: string): void {
    setAdded([...added, key]);
    const chosen = alternativeFor(properties[key]!, undefined);
    const inner = NESTS[key]?.find((each) => written.includes(each));
    if (inner) write(draft.nest([...path, inner], key, { id: "first" }));
    else if (shapeOf(chosen) === "list") write(draft.set([...path, key], blank(chosen)));
    else if (shapeOf(chosen) === "tuple") write(draft.set([...path, key], chosen.default ?? blank(chosen)));
    focusOn([...path, key]);
  }
  function remove(key: string): void {
    setAdded(added.filter((each) => each !== key));
    write(draft.remove([...path, key]));
  }
  const removable = (key: string) =>
    !required.includes(key) && (!usual.includes(key) || typeof draft.get([...path, key]) === "object");

  return (
    <fieldset className="fields" id={only ? undefined : idOf(path)} aria-label={label}>
      {schema.oneOf && <TypeField schema={schema} path={path} />}
      {shown.map((key) => (
        <Field
          key={key}
          schema={isKnown(key) ? properties[key]! : {}}
          path={[...path, key]}
          optional={!required.includes(key)}
          onRemove={removable(key) ? () => remove(key) : undefined}
        />
      ))}
      {path.length === 0 && shown.includes("instrument") && <QuestionnaireFile schema={properties.instrument} />}
      {path.length > 0 && <Problems path={path} shownBelow={(step) => isKnown(step) || written.includes(step)} />}
      {others.length > 0 && (
        <div className="more">
          {others
            .filter((key) => isShortcut([...path, key]))
            .map((key) => (
              <button key={key} type="button" className="add" onClick={() => add(key)}>
                <Plus /> {labelAt([...path, key])}
              </button>
            ))}
          <span className="add menu">
            <Plus />
            <span aria-hidden="true">More settings{label.startsWith("the ") && ` for ${label}`}</span>
            <select aria-label={`More settings for ${label}`} value="" onChange={({ target }) => add(target.value)}>
              <option value="" disabled>
                Add a setting
              </option>
              {others.map((key) => (
                <option key={key} value={key}>
                  {labelAt([...path, key])}
                </option>
              ))}
            </select>
          </span>
        </div>
      )}
    </fieldset>
  );
}
