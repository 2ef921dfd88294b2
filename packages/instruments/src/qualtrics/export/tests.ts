import { fold } from "@sondage/core";
import type { Condition, testNames } from "../../spec/condition.ts";
import { armField, type Draft, type Json, type Target } from "./draft.ts";

export type TestName = (typeof testNames)[number];

/** Qualtrics' tests, joined in any way. It has no "not", so each test carries its own opposite. */
export type Formula = { test: Json; opposite: string; orEmpty?: boolean } | { all: Formula[] } | { any: Formula[] };

const OPPOSITES: Record<string, string> = Object.fromEntries(
  [
    ["Selected", "NotSelected"],
    ["Displayed", "NotDisplayed"],
    ["EqualTo", "NotEqualTo"],
    ["Contains", "DoesNotContain"],
    ["NotEmpty", "Empty"],
    ["GreaterThan", "LessThanOrEqual"],
    ["LessThan", "GreaterThanOrEqual"],
  ].flatMap((pair) => [pair, pair.toReversed()]),
);

const BOUNDS = { above: "GreaterThan", at_least: "GreaterThanOrEqual", below: "LessThan", at_most: "LessThanOrEqual" };
type Bound = keyof typeof BOUNDS;
const isBound = (name: string): name is Bound => name in BOUNDS;

export function negated(formula: Formula): Formula {
  if ("all" in formula) return { any: formula.all.map(negated) };
  if ("any" in formula) return { all: formula.any.map(negated) };
  const { test, opposite, orEmpty } = formula;
  const turned = { test: { ...test, Operator: opposite }, opposite: String(test.Operator) };
  return orEmpty ? { any: [turned, testOn(test, "Empty")] } : turned;
}

function testOn(subject: Json, Operator: string, right?: unknown): Formula {
  const test = {
    ...subject,
    Operator,
    RightOperand: right === undefined ? undefined : String(right),
    Type: "Expression",
  };
  return { test, opposite: OPPOSITES[Operator]! };
}

function questionPart({ question }: Target, path: string): Json {
  const locator = `q://${question}/${path}`;
  const ids = { QuestionID: question, QuestionIsInLoop: "no", QuestionIDFromLocator: question };
  return { LogicType: "Question", ...ids, ChoiceLocator: locator, LeftOperand: locator };
}

/** A test of typed text, a number or an embedded field. */
function valueTest(subject: Json, name: TestName, value: unknown): Formula | undefined {
  if (isBound(name)) return { ...testOn(subject, BOUNDS[name], value), orEmpty: true };
  if (name === "equals") return testOn(subject, "EqualTo", value);
  if (name === "not_equals") return { all: [testOn(subject, "NotEmpty"), testOn(subject, "NotEqualTo", value)] };
  if (name === "one_of") return { any: (value as unknown[]).map((each) => testOn(subject, "EqualTo", each)) };
  if (name === "contains") return testOn(subject, "Contains", value);
  if (name === "matches" && value === ".") return testOn(subject, "NotEmpty");
  return name === "answered" ? testOn(subject, value ? "NotEmpty" : "Empty") : undefined;
}

/** The options whose being picked passes a test. */
function passing({ options, kind }: Target, name: TestName, value: unknown): Target["options"] | undefined {
  const named = (given: unknown) =>
    options.find(({ label }) => fold(label) === fold(String(given))) ??
    options.find(({ label }) => Number.parseFloat(label) === Number(given));
  if (name === "answered") return options;
  if (name === "equals" || name === "one_of") return [value].flat().flatMap((each) => named(each) ?? []);
  if (name === "contains" && kind === "multiple") return options.filter((option) => option === named(value));
  if (kind !== "single") return undefined;
  if (name === "contains") return options.filter(({ label }) => fold(label).includes(fold(String(value))));
  if (name === "not_equals") return options.filter((option) => option !== named(value));
  if (!isBound(name)) return undefined;
  const limit = named(value)?.score ?? Number(value);
  return options.filter(({ score = Number.NaN }) => {
    return { above: score > limit, at_least: score >= limit, below: score < limit, at_most: score <= limit }[name];
  });
}

function itemTest(target: Target, name: TestName, value: unknown): Formula | undefined {
  if (name === "shown") return testOn(questionPart(target, "QuestionDisplayed"), value ? "Displayed" : "NotDisplayed");
  if (target.kind === "entry") return valueTest(questionPart(target, "ChoiceTextEntryValue"), name, value);
  if (target.kind === "other") return undefined;
  if (target.kind === "multiple" && isBound(name) && !target.row) {
    return testOn(questionPart(target, "SelectedChoicesCount"), BOUNDS[name], value);
  }
  const path = target.row ? `SelectableChoice/${target.row}` : "SelectableChoice";
  const picks = passing(target, name, value)?.map(({ id }) =>
    testOn(questionPart(target, `${path}/${id}`), "Selected"),
  );
  return picks && (name === "answered" && !value ? negated({ any: picks }) : { any: picks });
}

/** One of a condition's tests in Qualtrics' terms, if it has a counterpart. */
export function formulaOf(draft: Draft, condition: Condition, name: TestName): Formula | undefined {
  const { item, attribute, variable, experiment } = condition;
  if (item !== undefined) {
    const target = draft.targets.get(item);
    return target && itemTest(target, name, condition[name]);
  }
  if (attribute !== undefined) draft.attributes.add(attribute);
  return valueTest(
    { LogicType: "EmbeddedField", LeftOperand: attribute ?? variable ?? armField(experiment!) },
    name,
    condition[name],
  );
}
