import { suggest } from "@sondage/core";
import { END, type RouteSpec } from "../spec/instrument.ts";
import { fail } from "./fail.ts";
import { patternOf } from "./pattern.ts";
import type { Round } from "./types.ts";

const targetOf = (clause: RouteSpec): string => clause.goto ?? clause.else!;

/**
 * What follows a round that has no `route_when`: the first round that depends on it, or else the next in the file,
 * unless that one is a branch that is reached in another way.
 */
export function followerOf(round: Round, rounds: Round[]): Round | undefined {
  const dependant = rounds.find((each) => each.spec.depends_on === round.id);
  const next = rounds[rounds.indexOf(round) + 1];
  if (dependant || !next || next.spec.extension || next.spec.depends_on !== undefined) return dependant;
  return rounds.some((each) => each.spec.route_when?.some((clause) => targetOf(clause) === next.id)) ? undefined : next;
}

/** What is asked when the routes end after this round. */
export function extensionAfter(round: Round, rounds: Round[]): Round | undefined {
  return rounds.slice(round.spec.extension ? rounds.indexOf(round) + 1 : 0).find((each) => each.spec.extension);
}

function successorsOf(round: Round, rounds: Round[]): Round[] {
  const targets = round.spec.route_when?.map(targetOf) ?? [followerOf(round, rounds)?.id];
  return rounds.filter((each) => targets.includes(each.id) || each === extensionAfter(round, rounds));
}

function checkClauses({ spec, path }: Round, ids: string[]): void {
  if (spec.depends_on !== undefined && !ids.includes(spec.depends_on)) {
    fail([...path, "depends_on"], `There is no round "${spec.depends_on}". ${suggest(spec.depends_on, ids)}`);
  }
  for (const [index, clause] of (spec.route_when ?? []).entries()) {
    const where = [...path, "route_when", index];
    const isLast = index === spec.route_when!.length - 1;
    const keys = (["if", "goto", "else"] as const).filter((key) => clause[key] !== undefined).join();
    if (isLast && keys !== "else") fail(where, `The last clause must be only an "else", such as "else: ${END}".`);
    if (!isLast && keys !== "if,goto") fail(where, 'Every clause but the last needs "if" and "goto", and no "else".');
    const target = targetOf(clause);
    if (target !== END && !ids.includes(target)) {
      fail([...where, isLast ? "else" : "goto"], `There is no round "${target}". ${suggest(target, [...ids, END])}`);
    }
    if (clause.if?.op === "matches") patternOf(clause.if.value, [...where, "if", "value"]);
  }
}

/** Every round that can come after each one. Refuses routes that are malformed or run in a circle. */
export function laterRounds(rounds: Round[]): Map<Round, Set<Round>> {
  const ids = rounds.map((round) => round.id);
  for (const round of rounds) checkClauses(round, ids);
  const later = new Map<Round, Set<Round>>();

  function visit(round: Round, trail: Round[]): Set<Round> {
    if (trail.includes(round)) {
      const circle = [...trail.slice(trail.indexOf(round)), round].map((each) => each.id).join(" -> ");
      fail(trail.at(-1)!.path, `The rounds form a cycle: ${circle}. Route one of them to ${END}.`);
    }
    if (!later.has(round)) {
      const dependants = rounds.filter((each) => each.spec.depends_on === round.id);
      for (const dependant of dependants) visit(dependant, [...trail, round]);
      const next = successorsOf(round, rounds);
      later.set(round, new Set(next.flatMap((each) => [each, ...visit(each, [...trail, round])])));
    }
    return later.get(round)!;
  }

  for (const round of rounds) visit(round, []);
  return later;
}
