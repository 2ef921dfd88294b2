import type { Synthesis } from "@sondage/coding";
import { groupBy, type Key, modelName, type Persona } from "@sondage/core";
import { findingIn, isFinding, type Response, type RoundResult, reportedItems } from "@sondage/instruments";
import type { StoredCall } from "@sondage/llm";
import type { SurveyPlan } from "../../kinds/survey/plan.ts";
import { storedPanel } from "../../panel.ts";
import type { SavedRun } from "../../run/saved.ts";
import type { PanelContext } from "../to-study.ts";
import { type AskedItem, answerOf } from "./answers.ts";
import type { AskedQuestion, Findings, Panelist, RoundView, Spending, Step } from "./shapes.ts";
import { ledgerOf } from "./spending.ts";

/** A saved survey in synthpanel's terms. */
export interface PanelView {
  /** Those that were asked, in order. */
  rounds: RoundView[];
  path: Step[];
  /** Each interview whole, across the rounds. */
  results: Panelist[];
  questions: AskedQuestion[];
  synthesis: Findings | null;
  /** A synthesis was asked for, or a route needed one, and there is none. */
  lacksSynthesis: boolean;
  /** What the answers cost, in all or on one model. */
  answering(model?: string): Spending;
}

/** A model as the user named it. */
export const modelLabel = ({ names }: PanelContext, target: string): string =>
  Object.keys(names).find((name) => names[name] === target) ?? target;

/** The rounds that ended, and then the one that the run stopped in. */
function askedRounds({ instrument }: SurveyPlan, steps: RoundResult[]): string[] {
  const rounds = instrument.rounds!;
  const ended = steps.map(({ round }) => round);
  const next = steps.at(-1)?.next ?? rounds[0]!.id;
  const open = rounds.find(({ id, extension }) => id === next || (extension && !ended.includes(id)));
  return open ? [...ended, open.id] : ended;
}

function askedItems(plan: SurveyPlan, steps: RoundResult[]): Map<string, AskedItem> {
  const { instrument } = plan;
  const items = instrument.rounds!.flatMap((round) => round.items ?? []);
  const extracting = new Set(items.filter((item) => "extract" in item).map(({ id }) => id));
  const byRound = groupBy(reportedItems(instrument), ({ round }) => round);
  const asked = askedRounds(plan, steps).flatMap((round, place) => {
    const quoted = steps.slice(0, place).findLast(({ synthesis }) => synthesis)?.synthesis ?? null;
    const quote = (placeholder: string, name: string) => (isFinding(name) && findingIn(quoted, name)) || placeholder;
    return byRound.get(round)!.map(({ id, text, shape, follows, options }) => ({
      ...{
        id,
        round,
        text: text.replace(/\{(\w+)\}/g, quote),
        options: shape === "single" || shape === "multiple" ? options : undefined,
      },
      ...(shape === "multiple" && { multiple: true as const }),
      ...{ structured: shape === "object", extracts: extracting.has(id), follow_up: follows !== undefined },
    }));
  });
  return new Map(asked.map((item) => [item.id, item]));
}

/** A variant's id is its original's, a dot and its number. */
function identityOf({ id, attributes }: Persona): Pick<Panelist, "persona" | "persona_id" | "variant_of"> {
  const [original, number] = id.split(".");
  const name = String(attributes.name);
  if (number === undefined) return { persona: name, persona_id: id };
  return { persona: `${name} (variant ${number})`, persona_id: id, variant_of: original };
}

/** An answer's key is the seed, `answer`, the persona, model, replicate and item; a synthesis's names its rounds. */
function accountsOf({ key, reply }: StoredCall, items: Map<string, AskedQuestion>): Key[] {
  const [, job, persona, , , item] = key;
  if (job === "synthesis") return [key.slice(1, key.lastIndexOf("synthesis"))];
  if (job !== "answer") return [];
  const [model, round] = [modelName(reply), items.get(String(item))?.round ?? ""];
  return [
    ["answers"],
    ["answers", model],
    ["round", round],
    ["seat", persona!, model],
    ["seat", persona!, model, round],
  ];
}

export function viewOf({ study, stored }: SavedRun, context: PanelContext): PanelView {
  const plan = study.plan as SurveyPlan;
  const steps = stored.kept<RoundResult[]>("rounds") ?? [];
  const personas = new Map(storedPanel(plan.panel, stored)?.personas.map((each) => [each.id, identityOf(each)]));
  const items = askedItems(plan, steps);
  const names = askedRounds(plan, steps);
  const spent = ledgerOf(stored.calls(), (call) => accountsOf(call, items));
  const seats = groupBy(stored.rows<Response>("responses"), (row) => `${row.persona_id} ${modelName(row)}`);

  function panelistOf(seat: Response[], round?: string): Panelist {
    const { persona_id } = seat[0]!;
    const model = modelName(seat[0]!);
    const rows = (round === undefined ? names : [round])
      .flatMap((name) => seat.filter((row) => row.round === name))
      // A follow-up that was never reached might not have been asked at all.
      .filter(
        ({ status, item_id }) => status !== "skipped" && !(status === "pending" && items.get(item_id)!.follow_up),
      );
    const failed = rows.length > 0 && rows.every(({ status }) => status !== "valid");
    return {
      ...personas.get(persona_id)!,
      responses: rows.map((row) => answerOf(row, items.get(row.item_id)!)),
      ...spent(["seat", persona_id, model, ...(round === undefined ? [] : [round])]),
      error: failed ? (rows[0]!.error ?? "No question was answered.") : null,
      model: modelLabel(context, model),
    };
  }

  function findingsOf(synthesis: Synthesis | null | undefined, rounds: string[]): Findings | null {
    if (synthesis?.status !== "valid") return null;
    const { summary, themes, agreements, disagreements, surprises, recommendation, tags } = synthesis;
    const settings = plan.instrument.synthesis;
    const theme_details = themes.map(({ name, description, personas: count, quotations }) => ({
      ...{ name, description, personas: count },
      quotations: quotations.map(({ text, persona_id }) => ({ text, persona: personas.get(persona_id)!.persona })),
    }));
    return {
      ...{ summary, themes: themes.map(({ name }) => name), agreements, disagreements, surprises, recommendation },
      ...spent(["synthesis", ...rounds]),
      model: modelLabel(context, (typeof settings === "object" && settings.model) || study.model),
      ...{ prompt_version: 1, theme_details, tags, dropped_quotations: synthesis.dropped_quotations },
    };
  }

  const everyone = (round?: string) => [...seats.values()].map((seat) => panelistOf(seat, round));
  const synthesis = findingsOf(stored.kept<Synthesis>("synthesis"), names);
  const stalled = names.length > steps.length && plan.instrument.rounds!.length > 1;
  return {
    rounds: names.map((name, place) => ({
      name,
      results: everyone(name),
      synthesis: findingsOf(steps[place]?.synthesis, [name]),
      usage: spent(["round", name]).usage,
      ...(plan.instrument.rounds!.some(({ id, extension }) => id === name && extension) && { extension: true }),
    })),
    path: steps.map(({ round, branch, next }) => ({ round, branch, next })),
    results: everyone(),
    questions: [...items.values()].map(({ structured: _, extracts: __, ...question }) => question),
    synthesis,
    lacksSynthesis: stalled || (Boolean(plan.instrument.synthesis) && !synthesis),
    answering: (model) => spent(model === undefined ? ["answers"] : ["answers", context.names[model]!]),
  };
}
