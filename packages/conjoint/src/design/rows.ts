import { looseName, type Row, range } from "@sondage/core";
import type { ConjointOptions } from "../analyze.ts";
import { sayWith } from "../prompts.ts";
import {
  type QuestionnaireOptions,
  respondentColumnNames,
  respondentColumns,
  type TaskAnswer,
} from "../questionnaire.ts";
import { type Conjoint, type ConjointSpec, checkConjoint } from "./conjoint.ts";
import { letterOf, profileLabels, slotsOf } from "./items.ts";

const OWN_COLUMNS = [
  ...respondentColumnNames,
  "task",
  "profile",
  "status",
  "chosen",
  "score",
  "none",
  "repeat_of",
  "attribute_order",
];

/** The name of each column that is not an attribute. It gives way to an attribute such as "model" or "weight". */
export function ownColumn({ attributes }: Pick<Conjoint, "attributes">, name: string): string {
  const taken = Object.keys(attributes).some((attribute) => looseName(attribute) === name);
  return taken ? ownColumn({ attributes }, `${name}_`) : name;
}

/** The columns of the table from `choiceRows`. */
export function choiceColumns(spec: ConjointSpec): string[] {
  const { conjoint } = checkConjoint(spec);
  const { rating, none, repeat_task, attributes } = conjoint;
  const unused = [rating ? "chosen" : "score", none === undefined && "none", !repeat_task && "repeat_of"];
  const own = OWN_COLUMNS.filter((name) => !unused.includes(name)).map((name) => ownColumn(conjoint, name));
  return [...own, ...Object.keys(attributes)];
}

/**
 * The long table behind some answers: a row for each profile shown, and one for "none" where it was offered. It is
 * built from the recorded assignments. An unusable answer keeps its rows, with no outcome.
 */
export function* choiceRows(
  spec: ConjointSpec,
  answers: Iterable<TaskAnswer>,
  options: Pick<QuestionnaireOptions, "prompts"> = {},
): Generator<Row> {
  const { conjoint } = checkConjoint(spec);
  const { rating, none, repeat_task, tasks } = conjoint;
  const slots = slotsOf(conjoint);
  const labels = [...profileLabels(conjoint, sayWith(options.prompts)), ...(none === undefined ? [] : [none])];
  const attributes = Object.keys(conjoint.attributes);
  const names = new Map(OWN_COLUMNS.map((name) => [name, ownColumn(conjoint, name)]));

  for (const answer of answers) {
    const slot = slots.get(answer.item_id);
    const { assignment, status } = answer;
    if (!slot || !assignment) continue;
    for (const place of slot.place === undefined ? range(labels.length) : [slot.place]) {
      const isNone = place === conjoint.profiles_per_task;
      const outcome = rating ? (answer.score ?? null) : Number(answer.response === labels[place]);
      const own = {
        ...respondentColumns(answer),
        task: slot.task,
        profile: place + 1,
        status,
        [rating ? "score" : "chosen"]: status === "valid" ? outcome : null,
        ...(none !== undefined && { none: Number(isNone) }),
        ...(repeat_task && { repeat_of: slot.task > tasks ? 1 : null }),
        attribute_order: assignment.attribute_order ?? null,
      };
      const row: Row = {};
      for (const [name, value] of Object.entries(own)) row[names.get(name)!] = value;
      for (const name of attributes) row[name] = assignment[`${letterOf(place)}.${name}`] ?? null;
      yield row;
    }
  }
}

/** The options with which `analyzeConjoint` reads the table from `choiceRows`. */
export function choiceOptions(spec: ConjointSpec): ConjointOptions {
  const { conjoint } = checkConjoint(spec);
  const column = (name: string) => ownColumn(conjoint, name);
  return {
    outcome: column(conjoint.rating ? "score" : "chosen"),
    respondent: column("respondent"),
    cluster: column("source_id"),
    weights: column("weight"),
    design: conjoint,
    task: column("task"),
    profile: column("profile"),
    attributeOrder: column("attribute_order"),
    none: conjoint.none === undefined ? undefined : column("none"),
    repeatOf: conjoint.repeat_task ? column("repeat_of") : undefined,
    correctReliability: conjoint.correct_reliability,
    price: conjoint.price,
    market: conjoint.market,
  };
}
