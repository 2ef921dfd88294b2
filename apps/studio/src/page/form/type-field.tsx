import { useState } from "react";
import { Labelled } from "../ui/parts.tsx";
import { type FieldProps, idOf, useForm } from "./context.ts";
import { Problems } from "./inputs.tsx";
import { blank, typeName, variantFor } from "./schema.ts";
import { wordFor } from "./words.ts";

/** The `type` of an object that comes in several. */
export function TypeField({ schema, path }: Pick<FieldProps, "schema" | "path">) {
  const { draft, write } = useForm();
  const at = [...path, "type"];
  const current = variantFor(schema, draft.get(path));
  // The arrow keys pass through every type on the way, and that must not cost a question its options.
  const [dropped, setDropped] = useState<Record<string, unknown>>({});

  /** Keeps what the new type also has, and adds what it needs. */
  function change(type: string): void {
    const next = variantFor(schema, { type });
    const lost = draft.keys(path).filter((key) => current.properties![key] && !next.properties![key]);
    setDropped({ ...dropped, ...Object.fromEntries(lost.map((key) => [key, draft.copy([...path, key])])) });
    const regained = Object.entries(dropped).filter(([key]) => next.properties![key] && !current.properties![key]);
    let edited = draft.with(draft.remove(...lost.map((key) => [...path, key])));
    for (const [key, value] of [...regained, ...Object.entries(blank(next) as object)]) {
      if (key === "type" || edited.get([...path, key]) === undefined)
        edited = edited.with(edited.set([...path, key], value));
    }
    write(edited.text);
  }

  return (
    <Labelled id={idOf(at)} label="Type" short>
      <select id={idOf(at)} value={draft.typed(at)} onChange={({ target }) => change(target.value)}>
        {typeName(current) !== draft.typed(at) && <option value={draft.typed(at)}>Choose…</option>}
        {schema.oneOf!.map(typeName).map((name) => (
          <option key={name} value={name}>
            {wordFor(name)}
          </option>
        ))}
      </select>
      <Problems path={at} />
    </Labelled>
  );
}
