import { fold, parseNumber, suggest } from "@sondage/core";
import { type Condition, subjectNames, testNames } from "../spec/condition.ts";
import { fail } from "./fail.ts";
import type { Linker } from "./linker.ts";
import { patternOf } from "./pattern.ts";
import { type Reading, type Subject, subjectOf } from "./subjects.ts";
import type { Path, Rule, Test } from "./types.ts";

/** Kleene's three-valued logic: an unknown part decides nothing that the known parts do not. */
function joined(tests: Test[], decisive: boolean): Test {
  return (scope) => {
    let result: boolean | null = !decisive;
    for (const test of tests) {
      const value = test(scope);
      if (value === decisive) return decisive;
      if (value === null) result = null;
    }
    return result;
  };
}

export const allOf = (tests: Test[]): Test => joined(tests, false);

export const not =
  (test: Test): Test =>
  (scope) => {
    const value = test(scope);
    return value === null ? null : !value;
  };

export function compileRule({ condition, path, about }: Rule, linker: Linker): Test {
  const inner = (condition: Condition, ...keys: PropertyKey[]) =>
    compileRule({ condition, path: [...path, ...keys], about }, linker);
  const keys = (Object.keys(condition) as (keyof Condition)[]).filter((key) => condition[key] !== undefined);
  const joiner = keys.find((key) => key === "all" || key === "any" || key === "not");
  if (joiner && keys.length > 1)
    fail(path, `"${joiner}" stands alone. Put the other keys in a condition within "all".`);
  if (joiner === "not") return not(inner(condition.not!, "not"));
  if (joiner) {
    const parts = condition[joiner]!.map((each, index) => inner(each, joiner, index));
    return joined(parts, joiner === "any");
  }

  const subjects = subjectNames.filter((key) => keys.includes(key));
  if (subjects.length > 1 || (subjects.length === 0 && about === undefined)) {
    fail(path, `Say what is tested, with exactly one of: ${subjectNames.join(", ")}.`);
  }
  const tests = testNames.filter((key) => keys.includes(key));
  if (tests.length === 0) fail(path, `Add a test: ${testNames.join(", ")}.`);
  const kind = subjects[0] ?? "item";
  const subject = subjectOf(kind, condition[kind] ?? about!, subjects[0] ? [...path, kind] : path, linker);
  return allOf(tests.map((test) => compileTest(test, condition, subject, [...path, test])));
}

const ORDERINGS = {
  at_least: (value: number, bound: number) => value >= bound,
  at_most: (value: number, bound: number) => value <= bound,
  above: (value: number, bound: number) => value > bound,
  below: (value: number, bound: number) => value < bound,
};

export const same = (a: string, b: string | number): boolean =>
  typeof b === "number" ? parseNumber(a) === b : a === b || fold(a) === fold(b);

function compileTest(test: (typeof testNames)[number], condition: Condition, subject: Subject, path: Path): Test {
  const holds =
    (check: (reading: Reading) => boolean): Test =>
    (scope) => {
      const reading = subject.read(scope);
      return reading === "unknown" ? null : reading !== "absent" && check(reading);
    };
  const among = (given: (string | number)[]) => {
    const values = given.map((value) => subject.value(value, path));
    return (reading: Reading) => reading.texts.some((text) => values.some((value) => same(text, value)));
  };

  switch (test) {
    case "answered":
      return (scope) => (typeof subject.read(scope) === "object") === condition.answered;
    case "shown":
    case "sentiment":
      if (!subject[test]) fail(path, `Only an item can be tested with "${test}".`);
      return test === "shown" ? subject.shown!(condition.shown!) : subject.sentiment!(condition.sentiment!);
    case "equals":
    case "not_equals": {
      if (subject.several) fail(path, `${subject.name} takes several options. Test it with "contains" or "one_of".`);
      const equal = among([condition[test]!]);
      return holds((reading) => equal(reading) === (test === "equals"));
    }
    case "one_of":
      return holds(among(condition.one_of!));
    case "contains": {
      if (subject.several) return holds(among([condition.contains!]));
      const part = fold(condition.contains!);
      if (subject.labels && !subject.labels.some((label) => fold(label).includes(part))) {
        fail(path, `No value of ${subject.name} contains "${condition.contains}". ${suggest(part, subject.labels)}`);
      }
      return holds((reading) => reading.texts.some((text) => fold(text).includes(part)));
    }
    case "matches": {
      const pattern = patternOf(condition.matches!, path);
      return holds((reading) => reading.texts.some(pattern));
    }
    default: {
      const bound = subject.bound(condition[test]!, path);
      const passes = (value: number | null) => value !== null && ORDERINGS[test](value, bound);
      if (subject.range && !subject.range.some(passes)) {
        fail(path, `This can never hold: ${subject.name} runs from ${subject.range.join(" to ")}.`);
      }
      return holds((reading) => passes(reading.number));
    }
  }
}
