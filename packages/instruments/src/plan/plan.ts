import { checked, checkTemplate, groupBy, within } from "@sondage/core";
import { type Instrument, instrumentSchema } from "../spec/instrument.ts";
import type { Elicit } from "../spec/item.ts";
import { allOf, compileRule } from "./conditions.ts";
import { compileOffers, compileText } from "./content.ts";
import { endingsOf } from "./endings.ts";
import { fail } from "./fail.ts";
import { type Jump, jumpsOf, notTaken } from "./jumps.ts";
import { earlierItem, type Linker, type Survey } from "./linker.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { laterRounds } from "./routes.ts";
import type { Plan, Question, Slot } from "./types.ts";

const compiled = new WeakMap<Instrument, { json: string; plan: Plan }>();

/**
 * Resolves and checks an instrument. Every fault is an `InputError` whose path leads into `given`. A run asks for the
 * same plan many times, so it is kept for as long as the instrument is unchanged, and must not be altered.
 */
export function planOf(given: Instrument): Plan {
  const known = compiled.get(given);
  if (known && known.json === JSON.stringify(given)) return known.plan;
  const plan = compile(given);
  compiled.set(given, { json: JSON.stringify(given), plan });
  return plan;
}

function compile(given: Instrument): Plan {
  const spec = checked(instrumentSchema, given, "The instrument");
  if (spec.system_prompt) {
    within(["system_prompt"], () => checkTemplate(spec.system_prompt!, ["persona"], "The system prompt"));
    if (!spec.system_prompt.includes("{persona}")) fail(["system_prompt"], "Add {persona}, or all would answer alike.");
  }
  const outline = outlineOf(spec);
  const { rounds } = outline;
  const survey: Survey = { outline, later: laterRounds(rounds), attributes: [], quoting: new Set(), read: new Set() };
  const jumps = jumpsOf(survey);
  const linked = [...outline.slots.values()].map((slot) => link(slot, jumps, survey));
  checkLastJumps(jumps, survey);
  checkShuffling(outline);

  const listing = new Set(linked.map((question) => question.item.options_from?.item));
  const questions: Question[] = linked.map((question, index) => {
    const givesList = question.type.shape === "text" && listing.has(question.id);
    const item = givesList ? { ...question.item, list: true } : question.item;
    let known: Set<string> | undefined;
    const endings = () => (known ??= endingsOf(questions[index]!, questions));
    return { ...question, item, elicit: elicitOf(question, survey), endings };
  });
  const reached = survey.later.get(rounds[0]!)!;
  const warnings = rounds.slice(1).flatMap((round) => (reached.has(round) ? [] : `unreachable round: '${round.id}'`));
  const { attributes, quoting, later } = survey;
  const experiments = [...outline.experiments.values()];
  const remembers = questions.some((question) => question.memory.length > 0);
  const questionsIn = groupBy(questions, (question) => question.unit.block.round);
  return { spec, rounds, questions, questionsIn, experiments, attributes, later, remembers, quoting, warnings };
}

const linkerFor = (slot: Slot, survey: Survey): Linker => ({
  ...survey,
  slot,
  needs: new Set(),
  tones: new Set(),
  within: [],
});

function link(slot: Slot, jumps: Jump[], survey: Survey): Omit<Question, "elicit" | "endings"> {
  const linker = linkerFor(slot, survey);
  const tests = [
    ...jumps.filter((jump) => jump.passesOver(slot)).map((jump) => notTaken(jump, linker)),
    ...slot.rules.map((rule) => compileRule(rule, linker)),
  ];
  return {
    ...slot,
    ...compileText(linker),
    filter: allOf(tests),
    filtered: tests.length > 0 || slot.item.options_from !== undefined,
    offers: compileOffers(linker),
    memory: memoryOf(linker),
    needs: linker.needs,
    tones: linker.tones,
    randomize: slot.item.randomize ?? survey.outline.spec.randomize ?? true,
  };
}

/** A jump that passes over nothing is never compiled into a filter, but a slip in it is still worth reporting. */
function checkLastJumps(jumps: Jump[], survey: Survey): void {
  for (const jump of jumps) {
    const { slots } = jump.from;
    const linker = linkerFor(slots.at(-1)!, { ...survey, read: new Set() });
    for (const slot of slots) linker.needs.add(slot.id);
    notTaken(jump, linker);
  }
}

function memoryOf(linker: Linker): Question["memory"] {
  const { slot, outline } = linker;
  const given = slot.item.memory ?? outline.spec.memory ?? "none";
  if (given === "full") return given;
  const named = (given === "none" ? [] : given).flatMap((id, index) => {
    const rows = [...outline.slots.values()].filter((each) => each.row !== undefined && each.unit.item.id === id);
    const ids = rows.length > 0 ? rows.map((row) => row.id) : [id];
    return ids.map((each) => earlierItem(each, [...slot.unit.path, "memory", index], linker));
  });
  const thread = slot.isFollowUp ? slot.unit.slots.filter((each) => each.index < slot.index) : [];
  for (const { id } of thread) linker.needs.add(id);
  return [...new Set([...named, ...thread])].sort((a, b) => a.index - b.index).map((each) => each.id);
}

/** Logic needs one answer to act on, so an item that it reads is never asked for a distribution. */
function elicitOf({ id, item, path, type, ordered, options }: Slot, { outline: { spec }, read }: Survey): Elicit {
  const wanted = item.elicit ?? spec.elicit ?? "answer";
  if (wanted === "answer") return wanted;
  const obstacle =
    (type.shape !== "single" && "it does not take one option") ||
    (read.has(id) && "logic, piping or a follow-up needs one answer from it") ||
    (wanted === "similarity" && !ordered && "its options are not a scale") ||
    (wanted === "logprobs" && options.length > 20 && "it has over 20 options");
  if (obstacle && item.elicit) fail([...path, "elicit"], `"${id}" cannot use ${wanted}: ${obstacle}.`);
  if (obstacle) return "answer";
  if (wanted === "similarity") {
    if (!spec.embedding_model) fail([...(item.elicit ? path : []), "elicit"], 'Name an "embedding_model" to use this.');
    const points = options.filter((option) => option.score !== null).length;
    const uneven = item.anchors?.findIndex((set) => set.length !== points) ?? -1;
    if (uneven >= 0) fail([...path, "anchors", uneven], `Give one sentence for each of the ${points} scale points.`);
  }
  return wanted;
}

function checkShuffling({ spec, rounds, slots }: Outline): void {
  const remembers = [...slots.values()].some((slot) => slot.item.memory === "full");
  if (spec.memory === "full" || remembers || (spec.items_per_request ?? 1) > 1) return;
  for (const round of rounds) {
    const block = round.blocks.find((each) => each.spec.shuffle_items);
    const owner = round.spec.shuffle_items ? round : block;
    const path =
      round.shuffled.length > 0 ? [...round.path, "shuffle_blocks"] : owner && [...owner.path, "shuffle_items"];
    if (path) fail(path, 'Order has no effect when each item is asked alone. Add "memory: full", or remove this.');
  }
}
