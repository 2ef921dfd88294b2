import { fold, groupBy } from "@sondage/core";
import { assemble, type Imported, type ImportOptions, type RawTurn } from "./assemble.ts";

const TIME = String.raw`[[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?[\])]?`;
const LEADING_TIME = new RegExp(`^${TIME}[ \\t-]*`);
const LABEL = new RegExp(
  String.raw`^\**(\p{L}[\p{L}\p{M}\p{N} .'’_()#-]{0,49}?|\d{1,4}(?=:\s)) ?(?:${TIME})?\**[:：](?!//|\d\d\b)\**`,
  "u",
);
const NAME_AND_TIME = new RegExp(String.raw`^(\p{L}[^:]{0,49}?)[ \t]{1,9}${TIME}$`, "u");
const HEADING =
  /^(?:title|date|time|location|venue|duration|topic|project|participants|attendees|present|notes?|transcript)$/;
const CUE_TIMING = /^(?:\d+:)?\d\d:\d\d[.,]\d{3}[ \t]+-->/;
const VOICE = /<v(?:\.[^\s<>]*)?[ \t]([^<>]*)>/;
const ENTITIES: Record<string, string> = {
  amp: "&",
  lt: "<",
  gt: ">",
  nbsp: " ",
  quot: '"',
  apos: "'",
  lrm: "",
  rlm: "",
};

/** A line, with the speaker that it seems to name and what follows the name. */
interface Line {
  whole: string;
  speaker?: string;
  text: string;
}

function labelledLine(line: string): Line {
  const whole = line.trim();
  const timeless = whole.replace(LEADING_TIME, "");
  const label = LABEL.exec(timeless);
  if (!label) return { whole: timeless === "" ? "" : whole, text: whole };
  return { whole, speaker: label[1]!.trim(), text: timeless.slice(label[0].length).trim() };
}

/** Some recorders put "Ann Lee  0:03" on a line of its own, above the speech. The commoner style is the file's. */
function plainLines(lines: string[]): Line[] {
  const headed = lines.map((line): Line => {
    const speaker = NAME_AND_TIME.exec(line.trim())?.[1];
    return { whole: line.trim(), speaker, text: "" };
  });
  const labelled = lines.map(labelledLine);
  const named = (each: Line[]) => each.filter((line) => line.speaker !== undefined).length;
  return named(headed) > named(labelled) ? headed : labelled;
}

/** "The thing is: …" at the start of a wrapped line names nobody. A label that recurs, or is cased as a name, does. */
function isName(label: string, uses: number): boolean {
  const parts = label.split(" ");
  if (uses > 1) return parts.length <= 6;
  return parts.length <= 5 && [parts[0]!, parts.at(-1)!].every((part) => !/^\p{Ll}\D*$/u.test(part));
}

/** Lines that name nobody continue the turn before. With `joinRuns`, so do those that name the same speaker again. */
function turnsOf(lines: Line[], joinRuns: boolean): RawTurn[] {
  const uses = groupBy(lines, (line) => fold(line.speaker ?? ""));
  const turns: RawTurn[] = [];
  for (const { whole, speaker, text } of lines.filter((line) => line.whole !== "")) {
    const last = turns.at(-1);
    const label = fold(speaker ?? "");
    const isHeading = HEADING.test(label) && uses.get(label)!.length === 1;
    const isVoice = whole === text;
    if (speaker === undefined || isHeading || !(isVoice || isName(speaker, uses.get(label)!.length))) {
      if (last) last.text += ` ${whole}`;
      else turns.push({ speaker: "", text: whole });
    } else if (last && joinRuns && fold(last.speaker) === label) last.text += ` ${text}`;
    else turns.push({ speaker, text });
  }
  return turns;
}

function withoutMarkup(text: string): string {
  return text.replace(/<[^<>]*>/g, "").replace(/&(#x?[\da-f]{1,5}|[a-z]+);/gi, (entity, name: string) => {
    if (name.startsWith("#")) return String.fromCodePoint(Number(`0${name.slice(1)}`) || 32);
    return Object.hasOwn(ENTITIES, name) ? ENTITIES[name]! : entity;
  });
}

/** The spoken lines of subtitles. A speaker is named by a voice tag, as Teams does, or by a label, as Zoom does. */
function cueLines(lines: string[]): Line[] {
  const hasVoices = lines.some((line) => VOICE.test(line));
  let inCue = false;
  return lines.flatMap((line) => {
    const isTiming = CUE_TIMING.test(line);
    inCue = isTiming || (inCue && line.trim() !== "");
    if (isTiming || !inCue) return [];
    if (!hasVoices) return [labelledLine(withoutMarkup(line))];
    return line.split(/(?=<v[ .\t])/).map((span) => {
      const [voice, text] = [VOICE.exec(span)?.[1], withoutMarkup(span).trim()];
      return { whole: text, text, speaker: voice && withoutMarkup(voice) };
    });
  });
}

/** A transcript from `Speaker: text` lines, or from WebVTT or SRT subtitles, in which one turn may span many cues. */
export function parseTranscript(text: string, options: ImportOptions = {}): Imported {
  const lines = text.split(/\r\n?|\n/);
  const isSubtitles = lines.some((line) => CUE_TIMING.test(line));
  return assemble(turnsOf(isSubtitles ? cueLines(lines) : plainLines(lines), isSubtitles), options);
}
