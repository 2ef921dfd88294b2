import { type Counts, countStatuses, InputError, modelName, type Panel, type Persona, suggest } from "@sondage/core";
import { type SampleDesign, sampleDesign } from "@sondage/stats";
import { codesOf, interner } from "../codes.ts";
import { planOf } from "../plan/plan.ts";
import type { Plan, Question } from "../plan/types.ts";
import { type ReportedItem, reportedItem } from "../reported.ts";
import type { Answer, Response } from "../response.ts";
import type { Instrument } from "../spec/instrument.ts";

/** Who was asked an item, and under what. */
export interface Asked {
  /** Indices into `personas` and `models`. */
  persona: number;
  model: number;
  replicate: number;
  assignment: Record<string, string> | undefined;
}

/** A valid answer. Equal answers, orders and assignments are one object, so that a million take little room. */
export interface ValidAnswer extends Asked {
  /** Without the text of an open answer. */
  answer: Answer;
  order: string[] | null;
}

export interface ItemAnswers {
  item: ReportedItem;
  question: Question;
  counts: Counts;
  valid: ValidAnswer[];
  /** Those who were asked and gave no valid answer. */
  lost: (Asked & { status: "invalid" | "refused" | "failed" })[];
}

export interface AnsweringModel {
  name: string;
  /** Its part of a blend; `null` where the personas were split. */
  weight: number | null;
  counts: Counts;
}

/** A survey's rows, gathered in one pass for every analysis. */
export interface SurveyAnswers {
  plan: Plan;
  /** The panel, or else what the rows say of it. */
  personas: Persona[];
  /** Has a row for each persona, clustered by source, and calibrated as the panel was. */
  design: SampleDesign;
  models: AnsweringModel[];
  items: ItemAnswers[];
  counts: Counts;
  /** How many rows carry each note. */
  notes: Map<string, number>;
  /** Replies that ran into the output limit. */
  cutOff: number;
}

function designOf(personas: Persona[], calibratedOn: string[]): SampleDesign {
  return sampleDesign(personas.length, {
    weights: personas.map((persona) => persona.weight),
    startWeights: personas.map((persona) => persona.start_weight ?? persona.weight),
    clusters: codesOf(personas, (persona) => persona.source_id),
    calibration: calibratedOn.map((name) => codesOf(personas, (persona) => persona.attributes[name])),
  });
}

/** Gathers the rows that `interview` gave for this instrument. With the panel, quotas and raking are allowed for. */
export function collectAnswers(responses: Iterable<Response>, instrument: Instrument, panel?: Panel): SurveyAnswers {
  const plan = planOf(instrument);
  const personas = [...(panel?.personas ?? [])];
  const places = new Map(personas.map((persona, place) => [persona.id, place]));
  const items = plan.questions.map(
    (question): ItemAnswers => ({
      item: reportedItem(question, plan),
      question,
      counts: countStatuses([]),
      valid: [],
      lost: [],
    }),
  );
  const byId = new Map(items.map((each) => [each.item.id, each]));
  const answers = {
    plan,
    personas,
    items,
    models: [] as AnsweringModel[],
    counts: countStatuses([]),
    notes: new Map(),
    cutOff: 0,
  };
  const modelPlaces = new Map<string, number>();
  const intern = interner();

  function personaOf({ persona_id: id, weight, source_id }: Response): number {
    if (places.has(id)) return places.get(id)!;
    if (panel) throw new InputError(`The persona "${id}" answered, but is not in this panel.`);
    places.set(id, personas.length);
    return personas.push({ id, weight, source_id, text: "", attributes: {} }) - 1;
  }

  function modelOf(row: Response): number {
    const name = modelName(row);
    if (!modelPlaces.has(name)) {
      modelPlaces.set(name, answers.models.push({ name, weight: null, counts: countStatuses([]) }) - 1);
    }
    const place = modelPlaces.get(name)!;
    if (row.model_weight !== undefined) answers.models[place]!.weight = row.model_weight;
    return place;
  }

  for (const row of responses) {
    const own = byId.get(row.item_id);
    if (!own) throw new InputError(`The instrument has no item "${row.item_id}". ${suggest(row.item_id, byId.keys())}`);
    const [persona, model] = [personaOf(row), modelOf(row)];
    const { status, replicate } = row;
    own.counts[status]++;
    answers.counts[status]++;
    answers.models[model]!.counts[status]++;
    if (row.note) answers.notes.set(row.note, (answers.notes.get(row.note) ?? 0) + 1);
    if (row.finish_reason) answers.cutOff++;
    if (status === "skipped" || status === "pending") continue;
    const assignment = intern(row.assignment);
    if (status !== "valid") {
      own.lost.push({ persona, model, replicate, assignment, status });
      continue;
    }
    const { score, value, probabilities, label_mass } = row;
    const response = own.item.shape === "text" || own.item.shape === "object" ? null : row.response;
    const answer = probabilities ? { response, score, probabilities, label_mass } : intern({ response, score, value });
    own.valid.push({ persona, model, replicate, assignment, answer, order: intern(row.option_order) });
  }
  return { ...answers, design: designOf(personas, panel?.origin.calibrated_on ?? []) };
}

/** The declared options, and then any others that were answered, such as those carried from an open list. */
export function labelsOf({ item, question, valid }: ItemAnswers): string[] {
  const labels = new Set(item.options);
  if (question.item.options_from) for (const { order } of valid) for (const label of order ?? []) labels.add(label);
  return [...labels];
}
