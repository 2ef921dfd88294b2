import type { Question } from "../../qsf.ts";
import { allOf, showIf } from "../../rules.ts";
import { movementOf } from "../options.ts";
import { type Entry, freshName, report } from "../survey.ts";
import { templateOf } from "../text.ts";
import type { Built, Draft } from "./built.ts";

type Field = { type: "open" } | { type: "number"; min?: number; max?: number; integer?: boolean };

function numberField(min: number | undefined, max: number | undefined, decimals: number | undefined): Field {
  const hasMax = max !== undefined && max > (min ?? -Infinity);
  return {
    type: "number",
    ...(min !== undefined && { min }),
    ...(hasMax && { max }),
    ...(decimals === 0 && { integer: true }),
  };
}

export function typedField({ Validation }: Question): Field {
  const { Type, ContentType, ValidNumber } = Validation.Settings;
  if (Type !== "ContentType" || ContentType !== "ValidNumber") return { type: "open" };
  return numberField(ValidNumber.Min, ValidNumber.Max, ValidNumber.NumDecimals);
}

/** An item for each box or slider, named as Qualtrics names its column. */
export function fields(
  { survey, question, id, text, shown }: Draft,
  boxes: Map<string, Entry>,
  fieldAt: (key: string) => Field,
): Built {
  if (movementOf(survey, question.Randomization)) report(survey, "Its parts are asked in a fixed order.");
  const items = [...boxes].map(([key, box]) => ({
    id: freshName(survey, question.ChoiceDataExportTags.get(key) || `${id}_${key.replace("/", "_")}`),
    ...fieldAt(key),
    text: `${text}\n${box.label}`.trim(),
    ...showIf(allOf([shown, box.shown])),
  }));
  const type = items.every((item) => item.type === "number") ? "number" : "open";
  return {
    items,
    asked: { kind: "entry", type, items: new Map([...boxes.keys()].map((key, i) => [key, items[i]!.id])) },
  };
}

export function textEntry(draft: Draft): Built {
  const { question, id, text, shown } = draft;
  if (question.Selector === "FORM") {
    const typeAt = (key: string) =>
      question.Choices.get(key)?.TextEntryValidation === "ValidNumber" ? "number" : "open";
    return fields(draft, draft.choices, (key) => ({ type: typeAt(key) }));
  }
  const field = typedField(question);
  return {
    items: [{ id, ...field, text, ...showIf(shown) }],
    asked: { kind: "entry", type: field.type, items: new Map([["", id]]) },
  };
}

export function slider(draft: Draft): Built {
  const { Selector, Labels, Configuration } = draft.question;
  const { CSSliderMin = 0, CSSliderMax = 100, StarCount = CSSliderMax, NumDecimals } = Configuration;
  const max = Selector === "STAR" ? StarCount : CSSliderMax;
  const labels = [...Labels.values()].map(({ Display }) => templateOf(Display, draft.survey)).filter(Boolean);
  const text = labels.length > 0 ? `${draft.text}\nFrom ${CSSliderMin} to ${max}: ${labels.join(" … ")}` : draft.text;
  // A lone slider often has no label, and its stand-in number would only confuse.
  const boxes = [...draft.choices].map(([key, box]): [string, Entry] => [
    key,
    draft.choices.size === 1 && box.label === "1" ? { ...box, label: "" } : box,
  ]);
  return fields({ ...draft, text }, new Map(boxes), () => numberField(CSSliderMin, max, NumDecimals));
}
