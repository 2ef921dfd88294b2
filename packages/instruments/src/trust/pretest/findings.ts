import type { Quotation } from "@sondage/coding";
import { counted, listed } from "@sondage/core";
import type { SurveyAnswers } from "../../summary/answers.ts";
import type { ItemAudit } from "../audit.ts";
import { tallyOver } from "../benchmark/panel-shares.ts";
import { type ClosedItem, closedAnswers, scaleOf } from "../closed-items.ts";
import type { PanelShares } from "../fidelity/comparison.ts";
import { percent, points } from "../words.ts";

/** A lead for the questionnaire's author to check with people. */
export interface Finding {
  item_id: string;
  kind:
    | "unreached"
    | "refusals"
    | "unusable"
    | "unused_options"
    | "ceiling"
    | "floor"
    | "off_scale"
    | "order"
    | "wording"
    | "paraphrase"
    | "missing_option"
    | "cannot_answer";
  /** What was seen. */
  text: string;
  /** What to find out from people. */
  check: string;
  /** Copied by code from the stored replies. */
  quotations?: Quotation[];
}

/** Of all replies. */
const MANY_UNANSWERED = 0.1;
/** With fewer personas than this, the shape of the answers says little. */
const LEAST_PERSONAS = 20;
const UNUSED = 0.005;
const PILED_UP = 0.5;
const MANY_OFF_SCALE = 0.25;

/** What the answers themselves show, with no further call. */
export function answerFindings(answers: SurveyAnswers, audit: readonly ItemAudit[]): Finding[] {
  const tally = tallyOver(answers);
  const shapes = closedAnswers(answers).flatMap(({ item, valid }) => {
    const panel = tally(item.options, valid);
    return panel && panel.n >= LEAST_PERSONAS ? shapeFindings(item, panel) : [];
  });
  return [...audit.flatMap(replyFindings), ...shapes, ...audit.flatMap(orderFindings)];
}

function replyFindings({ item_id, counts }: ItemAudit): Finding[] {
  const replies = counts.valid + counts.invalid + counts.refused;
  if (replies + counts.failed + counts.pending === 0) {
    const check = "Check its conditions, and walk that branch by hand: nothing in it was tested.";
    return [{ item_id, kind: "unreached", text: "Nobody reached it.", check }];
  }
  const many = (count: number): boolean => count > 1 && count >= MANY_UNANSWERED * replies;
  const part = (count: number): string => `${count} of ${counted(replies, "reply", "replies")}`;
  const findings: Finding[] = [];
  if (many(counts.refused)) {
    const check = "See whether people find it sensitive, or only the model does.";
    findings.push({ item_id, kind: "refusals", text: `${part(counts.refused)} were refusals.`, check });
  }
  if (many(counts.invalid)) {
    const check = "Read the replies: the options may overlap or not fit the question, or the model may be too weak.";
    findings.push({ item_id, kind: "unusable", text: `${part(counts.invalid)} were not a usable answer.`, check });
  }
  return findings;
}

function shapeFindings(item: ClosedItem, { shares }: PanelShares): Finding[] {
  const { id: item_id, options } = item;
  const scale = scaleOf(item);
  const findings: Finding[] = [];
  const quoted = (places: number[]): string =>
    listed(
      places.map((place) => `"${options[place]}"`),
      "or",
    );
  const places = [...options.keys()];
  const offScale = scale ? places.filter((place) => !scale.includes(place)) : [];

  const unused = places.filter(
    (place) => shares[place]! < Math.min(UNUSED, 0.1 / options.length) && !offScale.includes(place),
  );
  if (unused.length > 0) {
    const who = unused.every((place) => shares[place] === 0) ? "No" : "Almost no";
    const check = "Models shun rare answers, so ask people before dropping an option.";
    findings.push({
      item_id,
      kind: "unused_options",
      text: `${who} persona chose ${quoted(unused)}.`,
      check,
    });
  }
  const ends =
    scale && scale.length > 3
      ? ([
          ["floor", scale[0]!],
          ["ceiling", scale.at(-1)!],
        ] as const)
      : [];
  for (const [kind, place] of ends.filter(([, end]) => shares[end]! >= PILED_UP)) {
    const check = "If people pile up there too, the item cannot tell them apart: reword it or extend the scale.";
    findings.push({
      item_id,
      kind,
      text: `${percent(shares[place]!)} chose the end of the scale, ${quoted([place])}.`,
      check,
    });
  }
  const outside = offScale.reduce((sum, place) => sum + shares[place]!, 0);
  if (outside >= MANY_OFF_SCALE) {
    const check = "See whether people have what they need to answer, or need a filter first.";
    findings.push({ item_id, kind: "off_scale", text: `${percent(outside)} chose ${quoted(offScale)}.`, check });
  }
  return findings;
}

function orderFindings({ item_id, first_option: first, any_order: any }: ItemAudit): Finding[] {
  const check = "Models lean on position more than people do. Rotate the options in the field, and compare.";
  if (first && first.p_holm < 0.05) {
    const text =
      `Being shown first ${first.estimate! > 0 ? "gained" : "cost"} an option ${points(Math.abs(first.estimate!))} points: ` +
      `${percent(first.observed)} chose it, against ${percent(first.expected)} if order did not matter.`;
    return [{ item_id, kind: "order", text, check }];
  }
  if (!any || any.p_holm >= 0.05) return [];
  return [{ item_id, kind: "order", text: "The answers changed with the order of the options.", check }];
}
