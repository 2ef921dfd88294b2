// The demo model's discussion: each persona's tastes pick its side and its concerns, and the room sways it a little.
import { fill, groupBy, normalDraw, type Simulator, weightedIndex } from "@sondage/core";
import { isContribution, type Turn } from "../transcript.ts";
import { CONCERNS, OPENERS, PROBES } from "./demo-lines.ts";
import type { Room } from "./room.ts";

type Concern = keyof typeof CONCERNS;
type Side = "for" | "against";

const concerns = Object.keys(CONCERNS) as Concern[];
const SWAY = 0.35;

const oneOf = <T>(options: readonly T[], { random }: Simulator): T => options[Math.floor(random() * options.length)]!;

const concernIn = (text: string): Concern | undefined => concerns.find((name) => text.toLowerCase().includes(name));

function sideOf(text: string): Side | undefined {
  const takes = (side: Side) => concerns.some((name) => CONCERNS[name][side].some((line) => text.includes(line)));
  return (["for", "against"] as const).find(takes);
}

/** A persona's leaning, from about −2 to 2, after hearing the room. */
function leaning(simulator: Simulator, { spec, turns, group }: Room, name: string): number {
  // Neighbours lean opposite ways, so that there is something to argue about.
  const seat = group.participants.findIndex((participant) => participant.name === name);
  const own = simulator.taste(spec.topic) / 2 + (seat % 2 === 0 ? 1.2 : -1.2);
  const heard = turns.flatMap((turn) => sideOf(turn.text) ?? []).map((side) => (side === "for" ? 1 : -1));
  if (heard.length === 0) return own;
  return (1 - SWAY) * own + (SWAY * heard.reduce((sum, each) => sum + each, 0)) / heard.length;
}

export function demoSpeech(simulator: Simulator, room: Room, name: string): string {
  const last = room.turns.at(-1)!;
  const isFresh = (line: string) => room.turns.every((turn) => !turn.text.includes(line));
  if (last.kind === "probe") {
    const { example } = CONCERNS[concernIn(last.text) ?? "cost"];
    return isFresh(example) ? example : "Nothing I can put a date on. It has built up over the years.";
  }

  const side = leaning(simulator, room, name) + 0.4 * normalDraw(simulator.random) > 0 ? "for" : "against";
  const lines = concerns.flatMap((concern) => CONCERNS[concern][side].map((text) => ({ concern, text })));
  const weights = lines.map(({ concern, text }) => {
    const prompted = concernIn(last.text) === concern ? 1.5 : 0;
    return Math.exp(simulator.taste(concern) + prompted) * (isFresh(text) ? 1 : 1e-6);
  });
  const point = lines[weightedIndex(weights, simulator.random)]!.text;
  if (last.is_moderator || last.speaker === name || !sideOf(last.text)) {
    return `${oneOf(OPENERS.first[side], simulator)} ${point}`;
  }
  const opener = oneOf(sideOf(last.text) === side ? OPENERS.agreeing : OPENERS.differing, simulator);
  return `${fill(opener, () => last.speaker)} ${point}`;
}

export function demoProbe(simulator: Simulator, heard: Turn[]): string {
  const { speaker, text } = oneOf(heard, simulator);
  const concern = concernIn(text);
  if (!concern || simulator.random() < 0.25) return "PASS";
  return fill(oneOf(PROBES, simulator), (placeholder) => (placeholder === "name" ? speaker : concern));
}

export function demoSummary(turns: readonly Turn[]): string {
  const raised = turns.filter(isContribution).flatMap((turn) => concernIn(turn.text) ?? []);
  const ranked = [...groupBy(raised, (concern) => concern)].sort((a, b) => b[1].length - a[1].length);
  const [first = "nothing yet", second = "little else"] = ranked.map(([concern]) => concern);
  return `What I heard most about was ${first}, followed by ${second}.`;
}

/** On the scale from 1 to 7. */
export function demoStance(simulator: Simulator, room: Room, name: string): number {
  return 4 + 1.5 * leaning(simulator, room, name) + 0.4 * normalDraw(simulator.random);
}
