import { fold, parseNumber, suggest } from "@sondage/core";
import { ownNumber } from "../parse/menu.ts";
import type { Answer } from "../response.ts";
import type { Sentiment, subjectNames } from "../spec/condition.ts";
import { fail } from "./fail.ts";
import { earlierItem, type Linker } from "./linker.ts";
import { variableOf } from "./piping.ts";
import type { Path, Scope, Slot, Test } from "./types.ts";

export interface Reading {
  texts: string[];
  number: number | null;
}

/** What a condition tests. */
export interface Subject {
  /** For messages. */
  name: string;
  /** `absent`: there is rightly no value. `unknown`: there should be one, and it could not be read. */
  read(scope: Scope): Reading | "absent" | "unknown";
  /** The value that a written one stands for. One that can never occur is refused. */
  value(given: string | number, path: Path): string | number;
  /** The number that a written bound stands for. */
  bound(given: string | number, path: Path): number;
  /** All the values that it can take, if they are known. */
  labels?: string[];
  range?: [number, number];
  several?: boolean;
  shown?(wanted: boolean): Test;
  sentiment?(wanted: Sentiment): Test;
}

function numberOf(given: string | number): number | null {
  const number = typeof given === "number" ? given : parseNumber(given);
  return number === undefined || Number.isNaN(number) ? null : number;
}

const numericBound = (given: string | number, path: Path): number =>
  numberOf(given) ?? fail(path, `Expected a number, but found "${given}".`);

const readingOf = (value: string | number | undefined): Reading | "absent" =>
  value === undefined ? "absent" : { texts: [String(value)], number: numberOf(value) };

/** The label that is written so, or that carries this number, as "1 Not at all" does. */
function labelFor(given: string | number, labels: string[]): string | undefined {
  const written = labels.find((label) => fold(label) === fold(String(given)));
  if (written !== undefined || numberOf(given) === null) return written;
  const numbered = labels.filter((label) => (numberOf(label) ?? ownNumber(label)) === numberOf(given));
  return numbered.length === 1 ? numbered[0] : undefined;
}

/** A subject that takes one of a list of values, or any value if the list is not known. */
function listed(name: string, labels: string[] | undefined, read: Subject["read"]): Subject {
  const value: Subject["value"] = (given, path) => {
    if (!labels) return given;
    return labelFor(given, labels) ?? fail(path, `${name} can never be "${given}". ${suggest(String(given), labels)}`);
  };
  return { name, labels, read, value, bound: numericBound };
}

function answerReading({ response, score, value }: Answer, several: boolean): Reading {
  if (several) return { texts: value as string[], number: (value as string[]).length };
  return { texts: [response ?? ""], number: score };
}

function rangeOf({ options, ordered, item }: Slot): [number, number] | undefined {
  const scores = options.flatMap((option) => option.score ?? []);
  if (ordered && !item.options_from) return [Math.min(...scores), Math.max(...scores)];
  const { min = -Infinity, max = Infinity } = item as { min?: number; max?: number };
  return options.length === 0 ? [min, max] : undefined;
}

function itemSubject(id: string, path: Path, linker: Linker): Subject {
  const slot = earlierItem(id, path, linker);
  const { shape } = slot.type;
  const several = shape === "multiple" || shape === "ranking";
  const isList = (several || shape === "single") && !hasOpenOptions(slot, linker);
  const labels = isList ? slot.options.map((option) => option.label) : undefined;
  const range = rangeOf(slot);
  const read: Subject["read"] = (scope) => {
    const recorded = scope.recorded(id);
    if (recorded?.undecided) return "unknown";
    if (!recorded || recorded.status === "skipped") return "absent";
    return recorded.answer ? answerReading(recorded.answer, several) : "unknown";
  };
  const subject = listed(`"${id}"`, labels, read);
  linker.read.add(id);
  return {
    ...subject,
    several,
    range,
    value(given, where) {
      if (shape !== "number") return subject.value(given, where);
      const number = numericBound(given, where);
      if (number < range![0] || number > range![1]) fail(where, `"${id}" runs from ${range!.join(" to ")}.`);
      return number;
    },
    bound(given, where) {
      if (several || shape === "number" || shape === "object") return numericBound(given, where);
      if (!slot.ordered) fail(where, `"${id}" is neither a number nor a scale. Test it with "equals" or "one_of".`);
      const label = typeof given === "number" ? labelFor(given, labels ?? []) : subject.value(given, where);
      const point = slot.options.find((option) => option.label === label);
      if (point?.score === null) fail(where, `"${label}" is not a point of the scale.`);
      return point?.score ?? numericBound(given, where);
    },
    shown: (wanted) => (scope) => (scope.recorded(id)?.undecided ? null : (read(scope) !== "absent") === wanted),
    sentiment(wanted) {
      linker.tones.add(id);
      return (scope) => {
        if (read(scope) === "absent") return false;
        const sentiment = scope.recorded(id)!.sentiment;
        return sentiment === undefined ? null : sentiment === wanted;
      };
    },
  };
}

/** Whether some of an item's options come from what each persona wrote. */
function hasOpenOptions({ item }: Slot, linker: Linker): boolean {
  const source = item.options_from && linker.outline.slots.get(item.options_from.item)!;
  return source !== undefined && (source.type.shape === "text" || hasOpenOptions(source, linker));
}

function attributeSubject(name: string, named: Path, { attributes }: Linker): Subject {
  attributes.push({ name, path: named });
  return {
    name: `the attribute "${name}"`,
    read: ({ persona }) => readingOf(Object.hasOwn(persona.attributes, name) ? persona.attributes[name] : undefined),
    value(given, path) {
      attributes.push({ name, path, value: given });
      return given;
    },
    bound(given, path) {
      attributes.push({ name, path, numeric: true });
      return numericBound(given, path);
    },
  };
}

function variableSubject(name: string, path: Path, linker: Linker): Subject {
  const { value, labels } = variableOf(name, path, linker);
  return listed(`the variable "${name}"`, labels, (scope) => {
    const found = value(scope);
    return found === null ? "unknown" : readingOf(found);
  });
}

function experimentSubject(id: string, path: Path, { outline: { experiments } }: Linker): Subject {
  const experiment =
    experiments.get(id) ?? fail(path, `There is no experiment "${id}". ${suggest(id, experiments.keys())}`);
  const arms = experiment.arms.map((arm) => arm.name);
  return listed(`the arm of "${id}"`, arms, (scope) => readingOf(scope.assigned(experiment).arm.name));
}

export function subjectOf(kind: (typeof subjectNames)[number], name: string, path: Path, linker: Linker): Subject {
  const makers = {
    item: itemSubject,
    attribute: attributeSubject,
    variable: variableSubject,
    experiment: experimentSubject,
  };
  return makers[kind](name, path, linker);
}
