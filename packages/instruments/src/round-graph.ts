import { planOf } from "./plan/plan.ts";
import { followerOf } from "./plan/routes.ts";
import { END, type Instrument } from "./spec/instrument.ts";

/** A round, and where the panel can go from it. */
export interface RoundNode {
  id: string;
  /** Its items, without their follow-ups. */
  items: number;
  /** In the order that they are tested. `when` is a test or `else`, and `null` where there is no choice. */
  edges: { to: string; when: string | null }[];
}

/** The rounds of an instrument, with the routes that an interview would follow. */
export function roundGraph(instrument: Instrument): RoundNode[] {
  const { rounds } = planOf(instrument);
  return rounds.map((round) => {
    const clauses = round.spec.route_when ?? [{ else: followerOf(round, rounds)?.id ?? END }];
    const edges = clauses.map(({ if: test, goto, else: otherwise }) => ({
      to: goto ?? otherwise!,
      when: test ? `${test.field} ${test.op} '${test.value}'` : clauses.length > 1 ? "else" : null,
    }));
    return { id: round.id, items: round.blocks.flatMap((block) => block.units).length, edges };
  });
}
