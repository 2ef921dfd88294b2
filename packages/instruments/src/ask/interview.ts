import { fanOut, type Panel, type Runner, settleAll } from "@sondage/core";
import { checkAttributes } from "../check.ts";
import { planOf } from "../plan/plan.ts";
import { extensionAfter } from "../plan/routes.ts";
import type { Round } from "../plan/types.ts";
import type { Response } from "../response.ts";
import type { Instrument } from "../spec/instrument.ts";
import { roundAsker } from "./ask-round.ts";
import { type Respondent, respondentOf } from "./respondent.ts";
import { routeFrom } from "./routing.ts";
import { blankRow } from "./rows.ts";
import { seatsOf } from "./seating.ts";
import { type InterviewOptions, type Session, sessionOf } from "./session.ts";
import { addRows, isSynthesized, type Material, noMaterial, synthesisOf } from "./synthesis.ts";

function* respondentsOf(panel: Panel, session: Session): Generator<Respondent> {
  let index = 0;
  for (const seat of seatsOf(panel.personas, session.options, session.options.seed)) {
    yield respondentOf(seat, index++, session);
  }
}

/** The synthesis, or `undefined` if it has to wait for a later run. */
async function trySynthesis(materials: Map<Round, Material>, session: Session) {
  const [settled] = await settleAll(session.runner, [materials], (each) => synthesisOf(each, session));
  return settled!.parked ? undefined : settled!.value;
}

/**
 * Interviews a panel, and yields a row for every persona, model, replicate and item, reached or not, as each
 * interview ends. Rows come in no fixed order; `position` gives theirs.
 */
export async function* interview(
  panel: Panel,
  instrument: Instrument,
  runner: Runner,
  options: InterviewOptions,
): AsyncGenerator<Response> {
  const plan = planOf(instrument);
  checkAttributes(plan, panel);
  const session = sessionOf(plan, runner, options);
  // With one round, an interview is forgotten as soon as it ends.
  const respondents = plan.rounds.length > 1 ? [...respondentsOf(panel, session)] : respondentsOf(panel, session);
  const materials = new Map<Round, Material>();
  const asked = new Set<Round>();
  let waiting: Set<Round> | undefined;

  for (let round: Round | undefined = plan.rounds[0]; round; ) {
    const asker = roundAsker(round, session);
    const material = isSynthesized(round, plan) ? noMaterial() : undefined;
    for await (const settled of fanOut(asker, respondents, asker.ask)) {
      if (settled.parked) throw settled.parked;
      if (material) addRows(material, settled.value, settled.input, plan);
      for (const row of settled.value) yield row;
    }
    asked.add(round);
    if (material) materials.set(round, material);
    const synthesis = material ? await trySynthesis(new Map([[round, material]]), session) : null;
    if (synthesis === undefined) {
      waiting = plan.later.get(round);
      break;
    }
    if (material) session.findings = synthesis;
    const result = routeFrom(round, plan.rounds, synthesis);
    options.onRound?.(result);
    round = plan.rounds.find(({ id }) => id === result.next) ?? extensionAfter(round, plan.rounds);
  }

  for (const round of plan.rounds.filter((each) => !asked.has(each))) {
    const status = waiting?.has(round) ? "pending" : "skipped";
    for (const respondent of respondents) {
      for (const question of plan.questionsIn.get(round)!) yield blankRow(question, status, respondent, session);
    }
  }
  if (!plan.spec.synthesis || waiting) return;
  const whole = materials.size === 1 ? session.findings : await trySynthesis(materials, session);
  if (whole) options.onSynthesis?.(whole);
}

/** All the rows of `interview`, by persona, model, replicate and item. */
export async function administer(
  panel: Panel,
  instrument: Instrument,
  runner: Runner,
  options: InterviewOptions,
): Promise<Response[]> {
  const rows: Response[] = [];
  for await (const row of interview(panel, instrument, runner, options)) rows.push(row);
  return rows.sort((a, b) => a.position - b.position);
}
