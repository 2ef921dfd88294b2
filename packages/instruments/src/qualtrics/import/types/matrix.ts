import type { ItemSpec } from "../../../items/registry.ts";
import { allOf, showIf } from "../../rules.ts";
import { carriedEntries, entriesOf, movementOf, optionsOf } from "../options.ts";
import { type Entry, report } from "../survey.ts";
import type { Built, Draft } from "./built.ts";
import { mayBeEmpty } from "./choices.ts";
import { fields, typedField } from "./typed.ts";

export function matrix(draft: Draft): Built | undefined {
  const { survey, question, id, text, shown, choices } = draft;
  const { Selector, SubSelector, Answers, AnswerOrder, AnswerRandomization: randomization } = question;
  const own = entriesOf(survey, Answers, AnswerOrder, randomization);
  const answers = new Map([...carriedEntries(survey, question.DynamicAnswers.Locator), ...own]);
  if (answers.size === 0 || !["Likert", "Bipolar", "TE"].includes(Selector)) return undefined;
  if ([...question.Choices.values()].some((row) => row.TextEntry)) report(survey, "The text box in a row is left out.");
  if (Selector === "TE") {
    const cells = [...choices].flatMap(([rowKey, row]) =>
      [...answers].map(([key, column]): [string, Entry] => [
        `${rowKey}/${key}`,
        { label: `${row.label}: ${column.label}`, shown: allOf([row.shown, column.shown]) },
      ]),
    );
    return fields(draft, new Map(cells), () => typedField(question));
  }

  const multiple = SubSelector === "MultipleAnswer" || answers.size === 1;
  const movement = movementOf(survey, randomization);
  const isScale = !multiple && movement !== "shuffled" && answers.size > 2;
  const rowId = (key: string) =>
    question.ChoiceDataExportTags.get(key)
      ?.replace(`${question.DataExportTag}_`, "")
      .replace(/[{}\n]/g, "")
      .trim() || key;
  const rowText = (label: string) =>
    Selector === "Bipolar" ? label.replace(":", " (first option) to ").concat(" (last option)") : label;
  const item: ItemSpec = {
    id,
    type: "matrix",
    text,
    ...showIf(shown),
    rows: [...choices].map(([key, row]) => ({ id: rowId(key), text: rowText(row.label), ...showIf(row.shown) })),
    options: optionsOf(survey, answers, question, {
      choices: Answers,
      randomization,
      moves: !!movement,
      isScale,
      multiple,
    }),
    ...(multiple ? { multiple } : !isScale && { ordered: false }),
    ...(multiple && mayBeEmpty(question, Answers) && { min: 0 }),
    ...(movement && { randomize: true }),
    ...(movementOf(survey, question.Randomization) && { shuffle_rows: true }),
  };
  const items = new Map([...choices.keys()].map((key) => [key, `${id}.${rowId(key)}`]));
  return { items: [item], asked: { kind: "grid", type: multiple ? "multi" : "choice", items, answers } };
}
