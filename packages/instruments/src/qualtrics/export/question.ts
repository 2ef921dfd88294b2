import type { ItemSpec, ItemSpecs } from "../../items/registry.ts";
import type { Rule } from "../rules.ts";
import { type Draft, type Json, report, type Target } from "./draft.ts";
import { assignment, experimentText, richText } from "./fields.ts";
import { logicOf } from "./logic.ts";
import { optionKeys } from "./options.ts";

const validation = (settings: Json): Json => ({
  Settings: { ForceResponse: "OFF", ForceResponseType: "ON", Type: "None", ...settings },
});

/** Adds a question to the file, and returns its id. */
export function addQuestion(draft: Draft, tag: string, text: string, shown: Rule, keys: Json): string {
  const QuestionID = `QID${draft.questions.length + 1}`;
  draft.questions.push({
    QuestionID,
    QuestionText: text,
    QuestionDescription: text.replaceAll("<br>", " ").slice(0, 100),
    DataExportTag: tag,
    Configuration: { QuestionDescriptionOption: "UseText" },
    Validation: validation({}),
    DefaultChoices: false,
    GradingData: [],
    Language: [],
    DisplayLogic: logicOf(draft, shown),
    ...keys,
  });
  return QuestionID;
}

/** The keys that make a question of the item's type, and what logic may then ask of it. */
type Shaped = { keys: Json } & Pick<Target, "kind" | "options">;

function matrix(draft: Draft, item: ItemSpecs["matrix"]): Shaped {
  const { keys, options } = optionKeys(draft, item, "Answer");
  const rows = rowsOf(item);
  const byRow = (value: (row: (typeof rows)[number]) => unknown) =>
    Object.fromEntries(rows.map((row, index) => [index + 1, value(row)]));
  const own = {
    QuestionType: "Matrix",
    Selector: "Likert",
    SubSelector: item.multiple ? "MultipleAnswer" : "SingleAnswer",
    Choices: byRow(({ text, show_if }) => ({ Display: richText(draft, text), DisplayLogic: logicOf(draft, show_if) })),
    ChoiceOrder: rows.map((_, index) => String(index + 1)),
    NextChoiceId: rows.length + 1,
    ChoiceDataExportTags:
      rows.some(({ id }, index) => id !== String(index + 1)) && byRow(({ id }) => `${item.id}_${id}`),
    Randomization: item.shuffle_rows ? { Type: "All", Advanced: null, TotalRandSubset: "" } : undefined,
  };
  return { keys: { ...own, ...keys }, kind: item.multiple ? "multiple" : "single", options };
}

function rowsOf({ rows }: ItemSpecs["matrix"]) {
  return rows.map((row, index) => ({ id: String(index + 1), ...(typeof row === "string" ? { text: row } : row) }));
}

function shaped(draft: Draft, item: ItemSpec): Shaped {
  function listing(kind: Target["kind"], QuestionType: string, Selector: string, settings: Json = {}): Shaped {
    const { keys, options } = optionKeys(draft, item, "Choice");
    return {
      kind,
      options,
      keys: { QuestionType, Selector, SubSelector: "TX", Validation: validation(settings), ...keys },
    };
  }
  const entry = (Selector: string, settings: Json = {}): Shaped => ({
    kind: "entry",
    options: [],
    keys: { QuestionType: "TE", Selector, Validation: validation(settings) },
  });
  switch (item.type) {
    case "likert":
    case "choice":
      return listing("single", "MC", "SAVR");
    case "rating":
      return listing("single", "MC", "SAHR");
    case "multi": {
      const range = {
        Type: item.max ? "ChoiceRange" : "MinChoices",
        MinChoices: String(item.min ?? 1),
        MaxChoices: item.max?.toString(),
      };
      return listing("multiple", "MC", "MAVR", item.max || (item.min ?? 0) > 1 ? range : {});
    }
    case "ranking":
      if (item.top) report(draft, `All options are ranked, not the top ${item.top}.`);
      return listing("other", "RO", "DND");
    case "constant_sum":
      return listing("other", "CS", "VRTL", { Type: "ChoicesTotal", ChoiceTotal: String(item.total ?? 100) });
    case "number": {
      const ValidNumber = {
        Min: String(item.min ?? ""),
        Max: String(item.max ?? ""),
        NumDecimals: item.integer ? "0" : "",
      };
      return entry("SL", { Type: "ContentType", ContentType: "ValidNumber", ValidNumber });
    }
    case "matrix":
      return matrix(draft, item);
    default:
      if (item.type !== "open") report(draft, `An item of type ${item.type} becomes a text box.`);
      return entry("ML");
  }
}

/** With a split ballot or an inline stimulus, the flow sets the arm's text and the question pipes it. */
function questionText(draft: Draft, item: ItemSpec): string {
  const { id, wordings, text = "{wording}" } = item;
  const experiment = wordings ? { id, arms: wordings } : experimentOf(draft, item);
  if (wordings) draft.setup.push(...assignment(draft, { id, arms: wordings }));
  const unit = item.type === "number" && item.unit ? ` (${item.unit})` : "";
  return richText(draft, text + unit, experiment && isInline(item) ? experimentText(draft, experiment) : undefined);
}

export const experimentOf = (draft: Draft, item: ItemSpec) =>
  draft.instrument.experiments?.find(({ id }) => id === item.experiment);

export const isInline = ({ text = "{wording}" }: ItemSpec): boolean => /\{(wording|stimulus)\}/.test(text);

/** Adds an item's question, which later logic and piped text may then refer to. */
export function addItem(draft: Draft, item: ItemSpec, shown: Rule): string {
  const { keys, kind, options } = shaped(draft, item);
  const question = addQuestion(draft, item.id, questionText(draft, item), shown, keys);
  draft.targets.set(item.id, { question, options, kind: item.type === "matrix" ? "other" : kind });
  for (const [index, row] of (item.type === "matrix" ? rowsOf(item) : []).entries()) {
    draft.targets.set(`${item.id}.${row.id}`, { question, row: index + 1, kind, options });
  }
  return question;
}
