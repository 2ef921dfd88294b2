import { type Condition, testNames } from "../../spec/condition.ts";
import type { Rule } from "../rules.ts";
import { type Draft, type Json, report } from "./draft.ts";
import { defineField } from "./fields.ts";
import { type Formula, formulaOf, negated } from "./tests.ts";

const MOST_SETS = 64;

function translated(draft: Draft, condition: Condition): Formula | undefined {
  if (condition.not) {
    const inner = translated(draft, condition.not);
    return inner && negated(inner);
  }
  if (condition.variable !== undefined) defineField(draft, condition.variable);
  const parts =
    (condition.all ?? condition.any)?.map((inner) => translated(draft, inner)) ??
    testNames.filter((name) => condition[name] !== undefined).map((name) => formulaOf(draft, condition, name));
  if (!parts.every((part) => part !== undefined)) return undefined;
  return condition.any ? { any: parts } : { all: parts };
}

/** A formula as sets of tests, where `outer` joins the sets and the other word joins the tests within each. */
function setsOf(formula: Formula, outer: "all" | "any"): Json[][] | undefined {
  if ("test" in formula) return [[formula.test]];
  const parts = ("all" in formula ? formula.all : formula.any).map((inner) => setsOf(inner, outer));
  if (!parts.every((part) => part !== undefined)) return undefined;
  if (outer in formula) return parts.flat();
  let sets: Json[][] = [[]];
  for (const part of parts) {
    if (sets.length * part.length > MOST_SETS) return undefined;
    sets = sets.flatMap((set) => part.map((more) => [...set, ...more]));
  }
  return sets;
}

/** Qualtrics' logic has two levels, so a rule is written in whichever normal form is shorter. */
function written(formula: Formula): Json | undefined {
  const forms = [
    { sets: setsOf(formula, "any"), between: "ElseIf", within: "And" },
    { sets: setsOf(formula, "all"), between: "AndIf", within: "Or" },
  ].filter(({ sets }) => sets?.length && sets.every((set) => set.length > 0));
  const size = (sets: Json[][]) => sets.flat().length + sets.length;
  const [form] = forms.sort((a, b) => size(a.sets!) - size(b.sets!));
  if (!form) return undefined;
  const sets = form.sets!.map((tests, index) => ({
    ...tests.map((test, at) => (at === 0 ? test : { ...test, Conjuction: form.within })),
    Type: index === 0 ? "If" : form.between,
  }));
  return { ...sets, Type: "BooleanExpression", inPage: false };
}

/** A rule as display or branch logic; nothing if it always holds, or if it cannot be written, which is reported. */
export function logicOf(draft: Draft, rule: Rule | undefined): Json | undefined {
  if (rule === undefined || rule === true) return undefined;
  const formula = rule && translated(draft, rule);
  const logic = formula ? written(formula) : undefined;
  if (!logic) report(draft, `The rule ${JSON.stringify(rule)} has no counterpart, and is left out. Set it by hand.`);
  return logic;
}
