import { fill } from "@sondage/core";
import type { Instrument } from "../../spec/instrument.ts";
import type { Question, Unsupported } from "../qsf.ts";
import type { Rule } from "../rules.ts";

/** A choice, row or column, as it is imported. */
export interface Entry {
  label: string;
  shown: Rule;
}

/** What logic and piped text need to know about a question that has been imported. */
export interface Asked {
  /** `choice`: one item with options. `grid`: an item with options for each row. `entry`: typed text or numbers. */
  kind: "choice" | "grid" | "entry";
  /** The item for each row or field, under Qualtrics' id for it; under "" for a question that is a single item. */
  items: Map<string, string>;
  choices: Map<string, Entry>;
  answers: Map<string, Entry>;
  /** The type of those items. */
  type: string;
  text: string;
}

export interface Assignment {
  when: Rule;
  /** A template. */
  value: string;
}

/** The state of an import, which follows the survey flow from top to bottom. */
export interface Survey {
  questions: Map<string, Question>;
  asked: Map<string, Asked>;
  /** What the flow has given each embedded field so far, latest first. */
  fields: Map<string, Assignment[]>;
  variables: NonNullable<Instrument["variables"]>;
  /** The variable that stands for a field after so many assignments. */
  variableOf: Map<Assignment, string>;
  /** Ids and variable names in use, in lower case. */
  names: Set<string>;
  /** Within a loop, the current pass and its merge fields. */
  loop?: { number: number; fields: Map<string, string> };
  hasAttribute(name: string): boolean;
  /** The question or step being imported. */
  where: string;
  unsupported: Unsupported[];
}

export function report(survey: Survey, message: string): void {
  survey.unsupported.push({ where: survey.where, message });
}

/** An id or variable name like the given one that is not yet in use. */
export function freshName(survey: Survey, wanted: string): string {
  const stem = wanted.trim().replace(/[^\p{L}\p{N}_.-]+/gu, "_") || "unnamed";
  let name = stem;
  for (let n = 2; survey.names.has(name.toLowerCase()); n++) name = `${stem}_${n}`;
  survey.names.add(name.toLowerCase());
  return name;
}

/** Declares a variable that takes the first value whose rule holds, and is otherwise empty. */
export function addVariable(survey: Survey, wanted: string, assignments: Assignment[]): string {
  const name = freshName(survey, /^\p{L}[^.]*$/u.test(wanted) ? wanted : `field_${wanted.replaceAll(".", "_")}`);
  const plain = (template: string) =>
    fill(template, (piped) => {
      report(survey, `{${piped}} is left blank in "${wanted}", since a text that only some see cannot pipe another.`);
      return "";
    });
  const certain = assignments.findIndex(({ when }) => when === true);
  const cases = assignments
    .slice(0, certain < 0 ? undefined : certain)
    .flatMap(({ when, value }) => (typeof when === "boolean" ? [] : { if: when, value: plain(value) }));
  const otherwise = plain(assignments[certain]?.value ?? "");
  survey.variables[name] = cases.length > 0 ? { cases, else: otherwise } : otherwise;
  return name;
}

/** The variable that holds an embedded field's value at this point of the flow, if the flow has set it. */
export function fieldVariable(survey: Survey, field: string): string | undefined {
  const assignments = survey.fields.get(field);
  if (!assignments?.[0]) return undefined;
  if (!survey.variableOf.has(assignments[0]))
    survey.variableOf.set(assignments[0], addVariable(survey, field, assignments));
  return survey.variableOf.get(assignments[0]);
}
