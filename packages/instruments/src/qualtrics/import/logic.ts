import { fold, parseNumber, placeholders } from "@sondage/core";
import type { Condition } from "../../spec/condition.ts";
import type { Logic, Test } from "../qsf.ts";
import { allOf, anyOf, not, type Rule } from "../rules.ts";
import { type Asked, fieldVariable, report, type Survey } from "./survey.ts";

const NEGATIONS = new Map([
  ["NotSelected", "Selected"],
  ["NotDisplayed", "Displayed"],
  ["NotEqualTo", "EqualTo"],
  ["DoesNotContain", "Contains"],
  ["Empty", "NotEmpty"],
]);

const BOUNDS = new Map([
  ["GreaterThan", "above"],
  ["GreaterThanOrEqual", "at_least"],
  ["LessThan", "below"],
  ["LessThanOrEqual", "at_most"],
]);

function comparison(subject: Condition, operator: string, right: string, numeric: boolean): Rule | undefined {
  const number = parseNumber(right);
  const bound = BOUNDS.get(operator);
  if (operator === "NotEmpty") return { ...subject, answered: true };
  if (right.includes("${")) return undefined;
  if (bound) return Number.isFinite(number) ? { ...subject, [bound]: number } : undefined;
  if (operator === "EqualTo" && right.trim() === "") return not({ ...subject, answered: true });
  if (operator === "EqualTo")
    return numeric ? Number.isFinite(number) && { ...subject, equals: number } : { ...subject, equals: right };
  if (numeric || right.trim() === "") return undefined;
  return operator === "Contains" ? { ...subject, contains: right } : undefined;
}

/** A test of how many things were picked. Someone who was not asked has picked none. */
function count(atLeast: (n: number) => Rule | undefined, operator: string, right: string): Rule | undefined {
  const n = Number(right);
  if (!Number.isInteger(n)) return undefined;
  const [reaches, exceeds] = [n <= 0 || atLeast(n), n < 0 || atLeast(n + 1)];
  const negated = (rule: Rule | undefined) => (rule === undefined ? undefined : not(rule));
  if (operator === "GreaterThanOrEqual") return reaches;
  if (operator === "GreaterThan") return exceeds;
  if (operator === "LessThan") return negated(reaches);
  if (operator === "LessThanOrEqual") return negated(exceeds);
  if (operator !== "EqualTo" || reaches === undefined || exceeds === undefined) return undefined;
  return allOf([reaches, not(exceeds)]);
}

/** Whether a choice was picked, or in a grid a row's answer, or any of its answers. */
export function selected(asked: Asked, choice: string, answer?: string): Rule | undefined {
  const isGrid = asked.kind === "grid";
  const item = asked.items.get(isGrid ? choice : "");
  if (item === undefined || !["choice", "likert", "multi"].includes(asked.type)) return undefined;
  if (isGrid && answer === undefined) return { item, answered: true };
  const label = (isGrid ? asked.answers.get(answer!) : asked.choices.get(choice))?.label;
  if (label === undefined) return undefined;
  return asked.type === "multi" ? { item, contains: label } : { item, equals: label };
}

/** Whether a question was shown. */
export const displayed = (asked: Asked): Rule =>
  anyOf([...asked.items.values()].map((item) => ({ item, shown: true })));

function questionTest(survey: Survey, left: string, operator: string, right: string): Rule | undefined {
  const [id = "", locator, ...path] = left.replace("q://", "").split("/");
  const asked = survey.asked.get(id);
  if (!asked) return undefined;
  const [choice = "", answer] = path;
  const item = asked.items.get(path.join("/"));
  if (operator === "Selected") return locator === "SelectableChoice" ? selected(asked, choice, answer) : undefined;
  if (operator === "Displayed") return allOf([displayed(asked), asked.choices.get(choice)?.shown ?? true]);
  if (locator === "SelectedAnswerCount" && asked.kind === "grid") {
    const inAnyRow = anyOf([...asked.items.keys()].map((row) => selected(asked, row, choice) ?? false));
    return count((n) => (n === 1 ? inAnyRow : undefined), operator, right);
  }
  if (item === undefined) return undefined;
  if (locator === "SelectedChoicesCount" && asked.kind === "choice") {
    const atLeast = (n: number): Rule =>
      asked.type === "multi" ? n <= asked.choices.size && { item, at_least: n } : n === 1 && { item, answered: true };
    return count(atLeast, operator, right);
  }
  return asked.kind === "entry" ? comparison({ item }, operator, right, asked.type === "number") : undefined;
}

function fieldTest(survey: Survey, field: string, operator: string, right: string): Rule | undefined {
  const values = survey.fields.get(field)?.map(({ value }) => value);
  if (!values) return survey.hasAttribute(field) ? comparison({ attribute: field }, operator, right, false) : undefined;
  if (values.some((value) => placeholders(value).length > 0)) return undefined;
  if (operator === "EqualTo" && right.trim() !== "" && !values.some((value) => fold(value) === fold(right)))
    return false;
  const variable = fieldVariable(survey, field);
  // A field that was not set is empty here, not absent.
  const isSet = { variable, matches: "." };
  if (operator === "NotEmpty") return isSet;
  return operator === "EqualTo" && right.trim() === "" ? not(isSet) : comparison({ variable }, operator, right, false);
}

/** One test as a rule; `undefined` if it concerns something that a persona does not have, such as a device. */
export function testOf(survey: Survey, test: Omit<Test, "Conjuction">): Rule | undefined {
  const { LogicType, LeftOperand, Operator, RightOperand } = test;
  const translate = LogicType === "Question" ? questionTest : LogicType === "EmbeddedField" ? fieldTest : undefined;
  const rule = translate?.(survey, LeftOperand, NEGATIONS.get(Operator) ?? Operator, RightOperand);
  if (rule !== undefined) return NEGATIONS.has(Operator) ? not(rule) : rule;
  const wording = [LogicType, LeftOperand, Operator, RightOperand].filter(Boolean).join(" ");
  report(survey, `The condition "${wording}" cannot be tested, and is left out of its rule.`);
  return undefined;
}

/** Joins terms as Qualtrics does: "and" binds more tightly than "or". */
function combined(terms: { or: boolean; rule: Rule | undefined }[]): Rule | undefined {
  const runs: Rule[][] = [[]];
  for (const { or, rule } of terms) {
    if (or) runs.push([]);
    if (rule !== undefined) runs.at(-1)!.push(rule);
  }
  const known = runs.filter((run) => run.length > 0);
  return known.length > 0 ? anyOf(known.map(allOf)) : undefined;
}

/** Display or branch logic as a rule; `undefined` if it has no test that a persona can pass or fail. */
export function ruleOf(survey: Survey, logic: Logic): Rule | undefined {
  return combined(
    logic.map(({ Type, tests }) => ({
      or: Type !== "AndIf",
      rule: combined(tests.map((test) => ({ or: test.Conjuction === "Or", rule: testOf(survey, test) }))),
    })),
  );
}
