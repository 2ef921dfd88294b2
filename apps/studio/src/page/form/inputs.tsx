import { type InputHTMLAttributes, useId, useState } from "react";
import { address, send, useAction, useApi } from "../api.ts";
import { Failure, FileButton } from "../ui/parts.tsx";
import { type FieldProps, idOf, problemsUnder, useForm } from "./context.ts";
import { type Path, typedNumber } from "./draft.ts";
import { alternatives, shapeOf } from "./schema.ts";
import { isProse, wordFor } from "./words.ts";

const NUMBER = /^-?(0|[1-9]\d{0,14})(\.\d+)?$/;

/** What ties a control to its name, its help and its problems. */
function useControl({ path, label }: FieldProps) {
  const id = idOf(path);
  const invalid = problemsUnder(useForm().problems, path).length > 0;
  return { id, "aria-label": label, "aria-invalid": invalid, "aria-describedby": `${id}-help ${id}-problems` };
}

type TextProps = FieldProps & { suggestions?: string[] } & Pick<
    InputHTMLAttributes<HTMLElement>,
    "onKeyDown" | "onPaste"
  >;

export function TextInput({ suggestions, onKeyDown, onPaste, ...field }: TextProps) {
  const { draft, write } = useForm();
  const { schema, path, optional } = field;
  const list = useId();
  const shapes = alternatives(schema).map(shapeOf);
  const value = draft.typed(path);
  const shared = {
    ...useControl(field),
    ...{ value, onKeyDown, onPaste },
    placeholder: schema.default === undefined ? undefined : String(schema.default),
    onChange({ target: { value: text } }: { target: { value: string } }) {
      write(draft.set(path, shapes.includes("number") && NUMBER.test(text) ? typedNumber(text) : text));
    },
    // Not before, or retyping a value would lose its comment and its place.
    onBlur: () => optional && value === "" && write(draft.remove(path)),
  };
  if (shapes.every((shape) => shape === "number")) return <input {...shared} className="number" inputMode="decimal" />;
  if (!suggestions) {
    // It grows with its text. Outside prose, Enter is not a line break.
    const oneLine = !isProse(path) && !value.includes("\n");
    return (
      <textarea
        {...shared}
        rows={1}
        className={isProse(path) ? "prose" : undefined}
        onKeyDown={(event) => {
          if (!oneLine || event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          onKeyDown?.(event);
        }}
      />
    );
  }
  return (
    <>
      <input {...shared} list={list} autoComplete="off" />
      <datalist id={list}>
        {suggestions.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
    </>
  );
}

/** For a fixed set of words, or yes and no. An optional one can be left to its default. */
export function ChoiceInput(field: FieldProps) {
  const { draft, write } = useForm();
  const { schema, path, optional } = field;
  const choices: unknown[] = shapeOf(schema) === "switch" ? [true, false] : (schema.enum ?? [schema.const]);
  const name = (choice: unknown) => (typeof choice === "boolean" ? (choice ? "Yes" : "No") : wordFor(String(choice)));
  const chosen = choices.indexOf(draft.get(path));
  return (
    <select
      {...useControl(field)}
      value={chosen}
      onChange={({ target }) =>
        write(target.value === "-1" ? draft.remove(path) : draft.set(path, choices[+target.value]))
      }
    >
      {(optional || chosen < 0) && (
        <option value={-1}>
          {optional ? "Default" : "Choose…"}
          {schema.default !== undefined && ` (${name(schema.default).toLowerCase()})`}
        </option>
      )}
      {choices.map((choice, index) => (
        <option key={String(choice)} value={index}>
          {name(choice)}
        </option>
      ))}
    </select>
  );
}

export function FileInput(field: FieldProps) {
  const { file: study, write, latest } = useForm();
  const files = useApi<string[]>(address("/study/files", { study }));
  const { busy, error, act } = useAction();
  async function upload(file: File): Promise<void> {
    const { name } = await send<{ name: string }>(address("/study/files", { study, name: file.name }), file);
    // The study may have been edited, also in another step, while a large file was on its way.
    write(latest().set(field.path, name));
    void files.mutate();
  }
  return (
    <div>
      <div className="inline">
        <TextInput {...field} suggestions={files.data ?? []} />
        <FileButton busy={busy} onFile={(file) => act(() => upload(file))}>
          Upload
        </FileButton>
      </div>
      <Failure error={error} />
    </div>
  );
}

/** A named entry's name. While it is blank or another's, the file keeps the last good one. */
export function NameInput({ path, label }: { path: Path; label: string }) {
  const { draft, write } = useForm();
  const [refused, setRefused] = useState<string>();
  const name = String(path.at(-1));
  return (
    <input
      className="name"
      aria-label={label}
      aria-invalid={refused !== undefined}
      title={refused === undefined ? undefined : "Give it a name of its own."}
      value={refused ?? name}
      onFocus={({ target }) => name.startsWith("new ") && target.select()}
      onBlur={() => setRefused(undefined)}
      onChange={({ target: { value } }) => {
        const usable = value.trim() !== "" && (value === name || !draft.keys(path.slice(0, -1)).includes(value));
        setRefused(usable ? undefined : value);
        if (usable) write(draft.rename(path, value));
      }}
    />
  );
}

/** The problems at a place, and those below it that no field of their own shows. */
export function Problems({ path, shownBelow }: { path: Path; shownBelow?: (step: string) => boolean }) {
  const own = problemsUnder(useForm().problems, path).filter(
    (problem) => problem.path.length === path.length || !shownBelow?.(String(problem.path[path.length])),
  );
  if (own.length === 0) return null;
  return (
    <p className="problem" id={`${idOf(path)}-problems`}>
      {[...new Set(own.map(({ message }) => message))].join("\n")}
    </p>
  );
}
