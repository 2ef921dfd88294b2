import { type FieldProps, idOf, useForm } from "./context.ts";
import { Group } from "./group.tsx";
import { ChoiceInput, Problems, TextInput } from "./inputs.tsx";
import { blank, isRecord, type Schema, shapeOf } from "./schema.ts";
import { entriesOf, suggestionsAt } from "./suggestions.ts";
import { Value } from "./value.tsx";
import { wordFor } from "./words.ts";

const SUBJECTS: Record<string, string> = {
  item: "The answer to",
  attribute: "The attribute",
  variable: "The variable",
  experiment: "The arm in",
  own: "This answer",
};
const JOINS: Record<string, string> = { all: "All of these", any: "Any of these", not: "Not this" };
const TESTS: Record<string, string> = {
  equals: "is",
  not_equals: "is not",
  one_of: "is one of",
  at_least: "is at least",
  at_most: "is at most",
  above: "is above",
  below: "is below",
  answered: "was answered",
  shown: "was shown",
  sentiment: "has the tone",
};

export const isCondition = ({ properties = {} }: Schema): boolean =>
  Object.keys(JOINS).every((key) => key in properties);

/** Logic as a sentence: "The answer to · fund · is · parks". */
export function ConditionInput(field: FieldProps) {
  const form = useForm();
  const { draft, write } = form;
  const { path, label } = field;
  const properties = field.schema.properties!;
  const keys = draft.keys(path);
  const value = (draft.get(path) ?? {}) as Record<string, unknown>;
  const join = keys.find((key) => key in JOINS);
  const tests = Object.keys(properties).filter((key) => !(key in SUBJECTS || key in JOINS));
  // Within an item's own jumps and follow-ups, no subject means that item's answer.
  const ownAnswer = path.some((step) => ["jumps", "follow_ups", "screen_out_if"].includes(String(step)));
  const subject = keys.find((key) => key in SUBJECTS) ?? (ownAnswer ? "own" : "item");
  const test = keys.find((key) => tests.includes(key)) ?? "equals";
  // More than a sentence can say, such as two tests at once.
  if (keys.some((key) => (join ? key !== join : key !== subject && key !== test))) return <Group {...field} />;

  function changeLead(lead: string): void {
    const inner = join ? [value[join]].flat() : [value];
    const joined = { [lead]: lead === "not" ? inner[0] : inner };
    const single = { ...(lead !== "own" && { [lead]: "" }), [test]: value[test] ?? "" };
    write(draft.set(path, lead in JOINS ? joined : single));
  }
  function changeTest(next: string): void {
    const { [test]: old, ...rest } = value;
    const kept = shapeOf(properties[next]!) === shapeOf(properties[test]!) ? old : undefined;
    write(draft.set(path, { ...rest, [next]: kept ?? blank(properties[next]!) }));
  }

  const asked = entriesOf(draft.value, "items").find(({ id }) => id === value.item)?.options;
  const options = Array.isArray(asked) ? asked.map((each) => String(isRecord(each) ? each.label : each)) : [];
  const compared = { schema: properties[test]!, path: [...path, test], label: `${label}: value` };
  const shape = shapeOf(compared.schema);
  const below = join ?? (shape === "list" ? test : undefined);
  return (
    <fieldset className="condition" id={idOf(path)} aria-label={label}>
      <div className="sentence">
        <select
          aria-label={`${label}: what to test`}
          value={join ?? subject}
          onChange={({ target }) => changeLead(target.value)}
        >
          {Object.entries({ ...SUBJECTS, ...JOINS }).map(
            ([key, words]) =>
              (key !== "own" || ownAnswer) && (
                <option key={key} value={key}>
                  {words}
                </option>
              ),
          )}
        </select>
        {!join && (
          <>
            {subject !== "own" && (
              <TextInput
                schema={properties[subject]!}
                path={[...path, subject]}
                label={`${label}: ${subject}`}
                suggestions={suggestionsAt(form, [subject]) ?? []}
              />
            )}
            <select aria-label={`${label}: test`} value={test} onChange={({ target }) => changeTest(target.value)}>
              {tests.map((key) => (
                <option key={key} value={key}>
                  {TESTS[key] ?? wordFor(key).toLowerCase()}
                </option>
              ))}
            </select>
            {["switch", "choice"].includes(shape) ? (
              <ChoiceInput {...compared} />
            ) : (
              !below && <TextInput {...compared} suggestions={options} />
            )}
          </>
        )}
      </div>
      {below && (
        <Value schema={properties[below]!} path={[...path, below]} label={`${label}: ${below.replace("_", " ")}`} />
      )}
      <Problems path={path} shownBelow={(step) => step === below} />
    </fieldset>
  );
}
