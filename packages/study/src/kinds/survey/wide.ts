import { InputError } from "@sondage/core";
import { type ReportedItem, type Response, reportedItems } from "@sondage/instruments";
import type { ValueLabel, Variable } from "@sondage/tables";
import type { Exported, Stored } from "../../kind.ts";
import { storedPanel } from "../../panel.ts";
import { standardVariable } from "../../run/column-labels.ts";
import type { SurveyPlan } from "./plan.ts";

const RESPONDENT = ["persona_id", "source_id", "model", "provider", "replicate", "weight"] as const;
/** Two providers may serve a model under one name. */
const INTERVIEW = ["persona_id", "model", "provider", "replicate"] as const;

/** One column of an item. */
interface Field {
  suffix: string;
  label: string;
  value_labels?: ValueLabel[];
  of(row: Response): unknown;
  /** It has a value even where the answer is not valid. */
  always?: boolean;
}

const numbered = (labels: readonly string[]): ValueLabel[] =>
  labels.map((label, index) => ({ code: index + 1, label }));

/** The fielded codes if there are any, and else a scale's scores. An option with neither comes well after the rest. */
function codesOf({ options = [], codes, scores }: ReportedItem): ValueLabel[] {
  const labels = options.map((label, index) => {
    return { code: codes?.[index] ?? scores?.[index] ?? (scores ? 91 : 1) + index, label };
  });
  return new Set(labels.map(({ code }) => code)).size === labels.length ? labels : numbered(options);
}

const entryOf = (record: unknown, label: string): unknown =>
  record && Object.hasOwn(record, label) ? (record as Record<string, unknown>)[label] : null;

function answerFields(item: ReportedItem): Field[] {
  const { text, options = [], shape, elicit } = item;
  // Fielded codes name the columns, so that they line up with those of the fielded data.
  const numbering = item.codes ? codesOf(item) : numbered(options);
  const perOption = (mark: string, of: (row: Response, option: string) => unknown): Field[] =>
    numbering.map(({ code, label: option }) => ({
      suffix: `_${mark}${code}`,
      label: `${option} - ${text}`,
      of: (row) => of(row, option),
    }));
  const whole: Field = { suffix: "", label: text, of: (row) => row.response };
  const placeOf = (row: Response, option: string) => (row.value as string[]).indexOf(option) + 1;
  const wasOffered = (row: Response, option: string) => row.option_order?.includes(option) ?? true;
  if (shape === "number") return [{ ...whole, of: (row) => row.score }];
  if (options.length === 0) return [whole];
  if (shape === "multiple")
    return perOption("", (row, option) => (placeOf(row, option) ? 1 : wasOffered(row, option) ? 0 : null));
  if (shape === "ranking") return perOption("", (row, option) => placeOf(row, option) || null);
  if (shape === "allocation") return perOption("", (row, option) => entryOf(row.value, option));
  const chances = elicit === "answer" ? [] : perOption("p", (row, option) => entryOf(row.probabilities, option));
  return [{ ...whole, value_labels: codesOf(item) }, ...chances];
}

function fieldsOf(item: ReportedItem, hasOtherText: boolean): Field[] {
  const { experiment, id } = item;
  const assigned = Object.entries(experiment ? { arm: experiment.arms, ...experiment.factors } : {});
  return [
    ...answerFields(item),
    ...(hasOtherText ? [{ suffix: "_text", label: `Specified in ${id}`, of: (row: Response) => row.other_text }] : []),
    ...assigned.map(([key, levels]) => ({
      suffix: `_${key}`,
      label: `Assigned ${key} in ${experiment!.id}`,
      value_labels: numbered(levels),
      of: (row: Response) => row.assignment?.[key],
      always: true,
    })),
  ];
}

/** A survey with a row for each persona, model and replicate. */
export function wideSurvey(plan: SurveyPlan, stored: Stored): Exported {
  const items = reportedItems(plan.instrument);
  const panel = storedPanel(plan.panel, stored);
  if (!panel) throw new InputError("This run has no personas yet. Run its study again to finish it.");
  const responses = () => stored.rows<Response>("responses");
  const specified = new Set<string>();
  const attributeNames = new Set(panel.personas.flatMap(({ attributes }) => Object.keys(attributes)));
  let blended = false;
  for (const row of responses()) {
    if (row.other_text !== undefined) specified.add(row.item_id);
    blended ||= row.model_weight !== undefined;
  }

  const own = [...RESPONDENT, ...(blended ? (["model_weight"] as const) : [])];
  const variables: Variable[] = own.map(standardVariable);
  const taken = new Set<string>([...own, "answers_describe", "synthetic", "simulated"]);
  function column(wanted: string, label: string, value_labels: ValueLabel[] = []): string {
    let name = wanted;
    while (taken.has(name.toLowerCase())) name += "_";
    taken.add(name.toLowerCase());
    variables.push({ name, label, value_labels, user_missing: [] });
    return name;
  }
  const itemIds = new Set(items.map(({ id }) => id.toLowerCase()));
  const attributes = [...attributeNames].map((attribute) => {
    const levels = (entryOf(panel.levels, attribute) as string[] | null) ?? [];
    const name = itemIds.has(attribute.toLowerCase()) ? `persona_${attribute}` : attribute;
    return { attribute, name: column(name, `The persona's ${attribute}`, numbered(levels)) };
  });
  const fields = new Map(
    items.map((item) => [
      item.id,
      fieldsOf(item, specified.has(item.id)).map((field) => ({
        ...field,
        name: column(item.id.replaceAll(".", "_") + field.suffix, field.label, field.value_labels),
      })),
    ]),
  );

  const personas = new Map(panel.personas.map((persona) => [persona.id, persona]));
  function* rows(): Generator<object> {
    let wide: Record<string, unknown> | undefined;
    for (const row of responses()) {
      if (!wide || INTERVIEW.some((key) => wide![key] !== row[key])) {
        if (wide) yield wide;
        wide = Object.create(null) as Record<string, unknown>;
        for (const key of own) wide[key] = row[key];
        for (const { attribute, name } of attributes)
          wide[name] = entryOf(personas.get(row.persona_id)?.attributes, attribute);
      }
      const counts = row.status === "valid";
      for (const { name, of, always } of fields.get(row.item_id) ?? []) if (counts || always) wide[name] = of(row);
    }
    if (wide) yield wide;
  }
  return { variables, rows: rows() };
}
