import { type Analysis, type Counts, type Estimate, listed, randomFor, range } from "@sondage/core";
import { type FirstOptionEffect, firstOptionEffect, holm, independenceTest, type OrderedAnswers } from "@sondage/stats";
import { chanceOf } from "../response.ts";
import type { SurveyAnswers } from "../summary/answers.ts";
import { type ClosedAnswers, closedAnswers } from "./closed-items.ts";
import { points } from "./words.ts";

export interface Nonresponse {
  item_id: string;
  counts: Counts;
  /** Calls that got no reply, of all that were sent. */
  execution_failure_rate: number | null;
  /** Invalid and refused replies, of all replies. */
  nonresponse_rate: number | null;
}

export interface ItemAudit extends Nonresponse {
  /** `null` when it cannot be measured, and `order_note` then says why. */
  first_option: (FirstOptionEffect & { n: number; p_holm: number }) | null;
  /** Pearson's test of the answer against the first option, which also finds a pull towards other places. */
  any_order: { p_value: number; p_holm: number; cramers_v: number } | null;
  order_note: string | null;
}

export interface Audit extends Analysis {
  items: ItemAudit[];
}

export function nonresponseOf(item_id: string, counts: Counts): Nonresponse {
  const replies = counts.valid + counts.invalid + counts.refused;
  const rate = (part: number, whole: number) => (whole > 0 ? part / whole : null);
  return {
    item_id,
    counts,
    execution_failure_rate: rate(counts.failed, replies + counts.failed),
    nonresponse_rate: rate(counts.invalid + counts.refused, replies),
  };
}

/** Failures by item, and whether the order of the options moved the answers. */
export function audit(answers: SurveyAnswers): Audit {
  const closed = closedAnswers(answers);
  const tests = closed.map(orderTests);
  const firstHolm = holm(tests.map(({ first }) => first?.p_value ?? null));
  const anyHolm = holm(tests.map(({ any }) => any?.p_value ?? null));
  const places = new Map(closed.map(({ item }, index) => [item.id, index]));

  const items = answers.items.map(({ item: { id }, counts }): ItemAudit => {
    const index = places.get(id);
    const base = { ...nonresponseOf(id, counts), first_option: null, any_order: null, order_note: null };
    if (index === undefined) return base;
    const { first, any, n, note } = tests[index]!;
    return {
      ...base,
      first_option: first && { ...first, n, p_holm: firstHolm[index]! },
      any_order: any && { p_value: any.p_value, p_holm: anyHolm[index]!, cramers_v: any.cramers_v },
      order_note: note,
    };
  });

  const estimates = items.flatMap(({ item_id, first_option }): Estimate[] => {
    if (!first_option) return [];
    const { observed, expected, p_holm, method, ...fields } = first_option;
    const labels = { quantity: "first_option_effect", term: item_id, level: null, group: null };
    return [{ ...labels, ...fields, p_value: p_holm, method: `${method}, Holm-adjusted` }];
  });
  const moved = estimates.filter((row) => row.p_value! < 0.05).map((row) => `${row.term} (${points(row.estimate!)})`);
  const warning = `The option shown first changed the answers to ${listed(moved)}, by that many points. Part of those shares reflects position, not opinion.`;
  return { items, estimates, warnings: moved.length > 0 ? [warning] : [] };
}

function orderTests(answers: ClosedAnswers) {
  // Where personas were offered different options, the one shown first is not a matter of chance alone.
  if (answers.valid.some(({ order }) => order?.length !== answers.item.options.length)) {
    return { n: 0, first: null, any: null, note: "The options offered differ between personas." };
  }
  const units = unitsOf(answers);
  const n = units.first.length;
  const first = firstOptionEffect(units, randomFor(["audit", answers.item.id]));
  const note = first ? null : n < 4 ? "Fewer than four valid answers." : "Everyone saw the same option first.";
  return { n, first, any: first && anyOrderTest(units), note };
}

/** A persona's repeated answers to one order are one unit, because it was given that order once. */
function unitsOf({ item: { options: labels }, valid }: ClosedAnswers): OrderedAnswers {
  const options = labels.length;
  const unitOf = new Map<number, number>();
  const [first, sizes]: [number[], number[]] = [[], []];
  const answers = new Float64Array(valid.length * options);
  for (const { persona, order, answer } of valid) {
    const leader = labels.indexOf(order![0]!);
    const key = persona * options + leader;
    if (!unitOf.has(key)) unitOf.set(key, first.push(leader) - 1);
    const unit = unitOf.get(key)!;
    sizes[unit] = (sizes[unit] ?? 0) + 1;
    for (let k = 0; k < options; k++) {
      answers[unit * options + k]! += (chanceOf(answer, labels[k]!) - answers[unit * options + k]!) / sizes[unit]!;
    }
  }
  return { options, first, answers };
}

/** Only where every expected count is at least 5. With stated chances in place of picks it is conservative. */
function anyOrderTest({ options, first, answers }: OrderedAnswers) {
  const table = range(options).map(() => new Array<number>(options).fill(0));
  for (let unit = 0; unit < first.length; unit++) {
    for (let k = 0; k < options; k++) table[first[unit]!]![k]! += answers[unit * options + k]!;
  }
  const test = independenceTest(table, { yates: true });
  return test && test.min_expected >= 5 ? test : null;
}
