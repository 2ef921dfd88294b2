import { holm, independenceTest, totalVariation } from "@sondage/stats";
import type { SurveyAnswers } from "../../summary/answers.ts";
import { type Tally, tallyOver } from "../benchmark/panel-shares.ts";
import { type ClosedAnswers, closedAnswers } from "../closed-items.ts";
import { points } from "../words.ts";
import { CONTROL_ARM } from "./design.ts";
import type { Finding } from "./findings.ts";

/** One arm of a split ballot against the first. */
interface Shift {
  item_id: string;
  arm: string;
  reference: string;
  distance: number;
  p: number;
}

function shiftsOf({ item: { id: item_id, options, experiment }, valid }: ClosedAnswers, tally: Tally): Shift[] {
  const [first, ...others] = Object.keys(experiment?.wordings ?? {}).map((arm) => {
    const own = valid.filter(({ assignment }) => assignment?.arm === arm);
    return { arm, panel: tally(options, own) };
  });
  return others.flatMap(({ arm, panel }) => {
    if (!panel || !first?.panel) return [];
    const counts = [first.panel, panel].map(({ shares, effective_n }) => shares.map((share) => share * effective_n));
    const p = independenceTest(counts, { yates: true })?.p_value ?? 1;
    return { item_id, arm, reference: first.arm, distance: totalVariation(panel.shares, first.panel.shares), p };
  });
}

/** Each wording's effect on a single-answer item, beside that of the meaningless edit. */
export function wordingFindings(answers: SurveyAnswers): Finding[] {
  const tally = tallyOver(answers);
  const shifts = closedAnswers(answers).flatMap((own) => shiftsOf(own, tally));
  const adjusted = holm(shifts.map((shift) => shift.p));
  const clear = (shift: Shift): boolean => adjusted[shifts.indexOf(shift)]! < 0.05;
  const size = (shift: Shift): string =>
    `${points(shift.distance)} in 100 answers${clear(shift) ? "" : ", which could be chance"}`;

  return shifts
    .filter((shift) => shift.arm !== CONTROL_ARM)
    .map((shift) => {
      const control = shifts.find((other) => other.item_id === shift.item_id && other.arm === CONTROL_ARM);
      const beside = control ? `A meaningless edit moved ${size(control)}.` : "No meaningless edit was run beside it.";
      const fickle = control && clear(control) && control.distance > shift.distance / 2;
      return {
        item_id: shift.item_id,
        kind: "wording",
        text: `The wording "${shift.arm}", against "${shift.reference}", moved ${size(shift)}. ${beside}`,
        check: fickle
          ? "The model reacts to any change here, so this says little about meaning."
          : "Models miss many of people's wording effects and invent others: split the ballot in the field.",
      };
    });
}
