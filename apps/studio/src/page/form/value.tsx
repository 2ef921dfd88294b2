import { ConditionInput, isCondition } from "./condition.tsx";
import { type FieldProps, useForm } from "./context.ts";
import { Group } from "./group.tsx";
import { ChoiceInput, FileInput, Problems, TextInput } from "./inputs.tsx";
import { List } from "./list.tsx";
import { Named } from "./named.tsx";
import { alternativeFor, canHold, recast, type Schema, shapeOf } from "./schema.ts";
import { useSuggestions } from "./suggestions.ts";
import { namesFile, shapeName } from "./words.ts";

/** It fits on one line. */
export const isPlain = (schema: Schema): boolean => !["list", "group", "named"].includes(shapeOf(schema));

/** The control for any value, chosen by its schema, with its problems. */
export function Value(props: FieldProps & Pick<Parameters<typeof TextInput>[0], "onKeyDown" | "onPaste">) {
  const form = useForm();
  const { path } = props;
  const value = form.draft.get(path);
  const schema = alternativeFor(props.schema, value);
  const field = { ...props, schema: { default: props.schema.default, ...schema } };
  const suggestions = useSuggestions(path);
  if (!canHold(schema, value)) {
    return (
      <div className="control">
        <Problems path={path} />
        <button type="button" className="add" onClick={() => form.write(form.draft.set(path, recast(value, schema)))}>
          Change it to {shapeName(shapeOf(schema), path).toLowerCase()}
        </button>
      </div>
    );
  }
  switch (shapeOf(schema)) {
    case "list":
      return <List {...field} />;
    case "named":
      return <Named {...field} />;
    case "group":
      return isCondition(schema) ? <ConditionInput {...field} /> : <Group {...field} />;
    case "tuple":
      return <Tuple {...field} />;
  }
  return (
    <div className="control">
      {["choice", "switch"].includes(shapeOf(schema)) ? (
        <ChoiceInput {...field} />
      ) : namesFile(path) ? (
        <FileInput {...props} />
      ) : (
        <TextInput {...props} suggestions={suggestions} />
      )}
      <Problems path={path} />
    </div>
  );
}

function Tuple({ schema, path, label }: FieldProps) {
  return (
    <div>
      <div className="inline">
        {[...schema.prefixItems!.entries()].map(([index, each]) => (
          <TextInput key={index} schema={each} path={[...path, index]} label={`${label}, ${index ? "to" : "from"}`} />
        ))}
      </div>
      <Problems path={path} />
    </div>
  );
}
