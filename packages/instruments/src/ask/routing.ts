import type { Synthesis } from "@sondage/coding";
import { fold } from "@sondage/core";
import { patternOf } from "../plan/pattern.ts";
import { followerOf } from "../plan/routes.ts";
import type { Round } from "../plan/types.ts";
import { END, type RouteSpec } from "../spec/instrument.ts";
import type { RoundResult } from "./session.ts";

type Predicate = NonNullable<RouteSpec["if"]>;

/** A tag says what the answers were about. It does not say that people agreed or disagreed on it. */
const takesTags = ({ field }: Predicate): boolean => field === "themes" || field === "summary";

/** The words that a round's routes look for. The synthesizer is asked which of them apply, by meaning. */
export function routingTags({ spec }: Round): string[] {
  return (spec.route_when ?? []).flatMap(({ if: test }) =>
    test && takesTags(test) && test.op !== "matches" ? test.value : [],
  );
}

function holds(test: Predicate, synthesis: Synthesis): boolean {
  const { field, op, value } = test;
  const written = field === "themes" ? synthesis.themes.map((theme) => theme.name) : [synthesis[field]].flat();
  const entries = takesTags(test) ? [...written, ...synthesis.tags] : written;
  if (op === "matches") return entries.some(patternOf(value));
  return entries.some((entry) => (op === "equals" ? fold(entry) === fold(value) : fold(entry).includes(fold(value))));
}

/** Where the panel goes after a round. */
export function routeFrom(round: Round, rounds: Round[], synthesis: Synthesis | null): RoundResult {
  const result = { round: round.id, synthesis };
  const clauses = round.spec.route_when;
  if (!clauses) return { ...result, branch: "linear", next: followerOf(round, rounds)?.id ?? END };
  if (clauses.length > 1 && synthesis?.status !== "valid") {
    const why = synthesis?.problem ?? "It has no synthesis.";
    const warning = `The interview ended after round "${round.id}", because its routes could not be tested. ${why}`;
    return { ...result, branch: `untested -> ${END}`, next: END, warning };
  }
  const { if: test, goto, else: otherwise } = clauses.find((clause) => !clause.if || holds(clause.if, synthesis!))!;
  if (test) return { ...result, branch: `${test.field} ${test.op} '${test.value}' -> ${goto}`, next: goto! };
  const warning = `No route of round "${round.id}" matched its synthesis, so it fell through to else (${otherwise}).`;
  return { ...result, branch: `else -> ${otherwise}`, next: otherwise!, ...(clauses.length > 1 && { warning }) };
}
