import { useState } from "react";
import type { ModelChoices } from "../../server/routes/workspace.ts";
import { useApi } from "../api.ts";
import { useForm } from "../form/context.ts";
import { Problems, TextInput } from "../form/inputs.tsx";
import { Failure, Labelled, Note } from "../ui/parts.tsx";

const OTHER = "another model";
const path = ["model"];

/** A menu of the demo model and the models that have a key. */
export function ModelField() {
  const { draft, write } = useForm();
  const { data, error } = useApi<ModelChoices>("/workspace/models", { revalidateIfStale: false });
  const [typing, setTyping] = useState(false);
  const providers = data?.providers ?? [];
  const model = draft.typed(path);
  const listed = model === "demo" || providers.some(({ models }) => models.includes(model));
  const other = typing || !listed;
  function choose(value: string): void {
    setTyping(value === OTHER);
    // A price that names no model would pass to the new one, and the cap would count its calls at the old one's.
    const single = !["", "demo"].includes(model) && typeof draft.get(["price", "input"]) === "number";
    const priced = single ? draft.with(draft.set(["price"], { [model]: draft.get(["price"]) })) : draft;
    write(value === OTHER ? priced.text : priced.set(path, value));
  }
  return (
    <Labelled id="model" label="Model">
      <div className="inline">
        <select id="model" value={other ? OTHER : model} onChange={({ target }) => choose(target.value)}>
          <option value="demo">Demo model (free, with made-up answers)</option>
          {providers.map(({ name, models }) => (
            <optgroup key={name} label={name}>
              {models.map((each) => (
                <option key={each}>{each}</option>
              ))}
            </optgroup>
          ))}
          <option value={OTHER}>Another, by name…</option>
        </select>
        {other && <TextInput schema={{ type: "string" }} path={path} label="Model’s name" optional />}
      </div>
      <Problems path={path} />
      {other && <p className="help">Write it as provider:id, such as ollama:llama3.2.</p>}
      {data && providers.length === 0 && (
        <p className="help">
          No key is set. To use a real model, set one of these before you start the studio: {data.variables.join(", ")}.
        </p>
      )}
      <Failure error={error} />
      {providers.map(
        ({ name, problem }) =>
          problem && (
            <Note key={name} tone="caution" title={name}>
              {problem}
            </Note>
          ),
      )}
    </Labelled>
  );
}
