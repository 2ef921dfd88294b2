import { fill, placeholders, suggest } from "@sondage/core";
import type { Instrument } from "../spec/instrument.ts";
import { compileRule } from "./conditions.ts";
import { fail } from "./fail.ts";
import { earlierItem, type Linker } from "./linker.ts";
import type { Path, Recorded, Scope, Template } from "./types.ts";

/** Whether a placeholder quotes the synthesis of the round before, as `{theme_0}` does. */
export const isFinding = (name: string): boolean =>
  /^(summary|recommendation|(theme|agreement|disagreement|surprise)_\d+)$/.test(name);

type Variable = NonNullable<Instrument["variables"]>[string];

const textOf = (value: string | number | string[]): string => (Array.isArray(value) ? value.join(", ") : String(value));

const declaredVariable = (name: string, { variables = {} }: Instrument): Variable | undefined =>
  Object.hasOwn(variables, name) ? variables[name] : undefined;

const isConstant = (variable: Variable) => typeof variable !== "object" || Array.isArray(variable);

/** A template as the results show it: constants filled in, and what differs between personas left in braces. */
export function asDeclared(template: string, spec: Instrument): string {
  return fill(template, (name) => {
    const variable = declaredVariable(name, spec);
    return variable !== undefined && isConstant(variable) ? textOf(variable) : `{${name}}`;
  });
}

interface CompiledVariable {
  /** `null` if it hangs on an answer that is not valid, and `undefined` if no case holds. */
  value(scope: Scope): string | null | undefined;
  labels?: string[];
}

export function variableOf(name: string, path: Path, linker: Linker): CompiledVariable {
  const { spec } = linker.outline;
  const variable = declaredVariable(name, spec);
  if (variable === undefined) {
    fail(path, `There is no variable "${name}". ${suggest(name, Object.keys(spec.variables ?? {}))}`);
  }
  if (isConstant(variable)) return { value: () => textOf(variable) };
  if (linker.within.includes(name)) {
    fail(
      path,
      `These variables form a cycle: ${[...linker.within, name].join(" -> ")}. Define one without the others.`,
    );
  }
  const inner = { ...linker, within: [...linker.within, name] };
  const cases = variable.cases.map((each, index) => ({
    test: compileRule({ condition: each.if, path: ["variables", name, "cases", index, "if"] }, inner),
    text: textOf(each.value),
  }));
  const otherwise = variable.else === undefined ? undefined : textOf(variable.else);
  return {
    labels: [...cases.map((each) => each.text), ...(otherwise === undefined ? [] : [otherwise])],
    value(scope) {
      for (const { test, text } of cases) {
        const holds = test(scope);
        if (holds !== false) return holds ? text : null;
      }
      return otherwise;
    },
  };
}

/** An option as this persona saw it, or what they wrote beside it. */
export function pipedOption(label: string, { answer, offers = [] }: Recorded): string {
  const offer = offers.find((each) => each.option.label === label);
  return (offer?.option.specify && answer?.other_text) || (offer?.text ?? label);
}

/** An answer as it reads within a later question. */
export function pipedAnswer(recorded: Recorded | undefined): string | undefined {
  if (!recorded?.answer) return undefined;
  const { response, value } = recorded.answer;
  if (!recorded.offers?.length) return response ?? undefined;
  const labels: string[] = Array.isArray(value) ? value : [response ?? ""];
  return labels.map((label) => pipedOption(label, recorded)).join(", ") || undefined;
}

function pipeOf(name: string, path: Path, linker: Linker, more: Record<string, Template>): Template {
  const { slot, outline } = linker;
  const { experiment } = slot;
  const rest = name.slice(name.indexOf(".") + 1);
  if (Object.hasOwn(more, name)) return more[name]!;
  if (experiment && Object.hasOwn(experiment.factors, name)) {
    return (scope) => scope.assigned(experiment).arm.wordings.get(name);
  }
  if (declaredVariable(name, outline.spec) !== undefined) {
    const variable = variableOf(name, path, linker);
    return (scope) => variable.value(scope) ?? undefined;
  }
  if (name.startsWith("answers.")) {
    linker.read.add(earlierItem(rest, path, linker).id);
    return (scope) => pipedAnswer(scope.recorded(rest));
  }
  if (name.startsWith("persona.")) {
    linker.attributes.push({ name: rest, path });
    return ({ persona }) => (Object.hasOwn(persona.attributes, rest) ? String(persona.attributes[rest]) : undefined);
  }
  const { round } = slot.unit.block;
  if (isFinding(name) && round !== outline.rounds[0]) {
    if (outline.spec.synthesis === false) fail(path, `{${name}} quotes a synthesis, but "synthesis" is false.`);
    linker.quoting.add(round);
    return (scope) => scope.finding(name);
  }
  const known = [...Object.keys({ ...more, ...experiment?.factors, ...outline.spec.variables })];
  const hint = outline.slots.has(name) ? `Did you mean {answers.${name}}?` : known.length ? suggest(name, known) : "";
  const remedy = `Define it under "variables", use {answers.ID} or {persona.NAME}, or write {{${name}}} for literal braces.`;
  return fail(path, [`"${slot.id}" uses {${name}}, which is not defined.`, hint, remedy].filter(Boolean).join(" "));
}

/** `more` holds the placeholders that only this template has. */
export function compileTemplate(
  text: string,
  path: Path,
  linker: Linker,
  more: Record<string, Template> = {},
): Template {
  const foreign = /\$\{\w+:\/\/[^{}]*\}/.exec(text)?.[0];
  if (foreign) fail(path, `${foreign} is Qualtrics' piped text. Write {answers.ID} or {persona.NAME} here.`);
  const spaced = /\{\{? +(answers\.|persona\.|agent\.|\w+\.answer\b)[^{}]*\}\}?/.exec(text)?.[0];
  if (spaced) fail(path, `${spaced} would be sent as it is. Write {answers.ID} or {persona.NAME}, with no spaces.`);
  const pipes = placeholders(text).map((name) => [name, pipeOf(name, path, linker, more)] as const);
  const { if_missing } = linker.slot.item;
  return (scope) => {
    if (pipes.length === 0) return fill(text, () => undefined);
    const values = new Map(pipes.map(([name, pipe]) => [name, pipe(scope) ?? if_missing]));
    return [...values.values()].includes(undefined) ? undefined : fill(text, (name) => values.get(name));
  };
}
