import { isStopWord } from "@sondage/coding";
import { fold, groupBy } from "@sondage/core";
import { assemble, type Imported, type ImportOptions, type RawTurn } from "./assemble.ts";

const TIME = String.raw`[[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?[\])]?`;
const LEADING_TIME = new RegExp(`^${TIME}[ \\t-]*`);
/** People name themselves freely in a call, as in "Shah, Priya (she/her) | Acme", or appear as a phone number. */
const NAME = String.raw`\p{L}[^:：*!?。，！？]{0,79}?`;
const LABEL = new RegExp(String.raw`^\**(${NAME}|\+?\d[\d*]{0,14}(?=:\s)) ?(?:${TIME})?\**[:：](?!//|\d\d\b)\**`, "u");
const NAME_THEN_TIME = new RegExp(String.raw`^(?:\[(${NAME})\]|(${NAME}))[ \t|]{1,9}${TIME}$`, "u");
const TIME_THEN_NAME = new RegExp(String.raw`^${TIME}[ \t|-]{1,9}(${NAME})$`, "u");
/** What follows a name, such as pronouns or an employer. */
const AFTER_NAME = / ?[(|@[].*| [-–] .*/;
const LONGEST_NAME_WORDS = 6;
const LISTED_DOUBTS = 3;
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

/** Recorders put "Ann Lee  0:03", "[Ann Lee] 10:00:03" or "0:03 Ann Lee" on a line of its own, above the speech. */
function headedLines(lines: string[]): Line[] {
  const filled = lines.map((line) => line.trim()).filter(Boolean);
  return filled.map((whole, index) => {
    const isAboveSpeech = !LEADING_TIME.test(filled[index + 1] ?? "0:00");
    const heading = NAME_THEN_TIME.exec(whole) ?? (isAboveSpeech ? TIME_THEN_NAME.exec(whole) : null);
    return { whole, speaker: heading?.[1] ?? heading?.[2], text: "" };
  });
}

const isLowerCase = (word: string): boolean => /^\p{Ll}[^\p{Lu}\d]*$/u.test(word);

/**
 * "The thing is: …" at the start of a wrapped line names nobody. A label that recurs, or is cased as a name, does. So
 * does a short one in lower case where a sentence would have begun with a capital.
 */
function isName(label: string, uses: number, opensSentence: boolean): boolean {
  const words = label.replace(AFTER_NAME, "").split(" ");
  const [first, last] = [words[0]!, words.at(-1)!];
  if (words.length > LONGEST_NAME_WORDS || (words.length > 1 && isLowerCase(last) && isStopWord(last))) return false;
  if (uses > 1) return true;
  if (isLowerCase(first)) return opensSentence && words.length <= 2;
  return !isLowerCase(last) && !first.endsWith(",");
}

/**
 * Lines that name nobody continue the turn before. A recorder cuts a turn into pieces, so there a line that names the
 * same speaker again does too. `doubts` are the labels that were taken for speech.
 */
function turnsOf(lines: Line[], isRecorded: boolean): { turns: RawTurn[]; doubts: Set<string> } {
  const byLabel = groupBy(lines, (line) => fold(line.speaker ?? ""));
  const turns: RawTurn[] = [];
  const doubts = new Set<string>();
  let opensSentence = true;
  for (const { whole, speaker, text } of lines.filter((line) => line.whole !== "")) {
    const last = turns.at(-1);
    const label = fold(speaker ?? "");
    const uses = byLabel.get(label)!.length;
    const isLabelled = speaker !== undefined && !(HEADING.test(label) && uses === 1);
    const isVoice = whole === text;
    if (isLabelled && (isVoice || isName(speaker, uses, isRecorded && opensSentence))) {
      if (last && isRecorded && fold(last.speaker) === label) last.text += text && ` ${text}`;
      else turns.push({ speaker, text });
    } else {
      if (isLabelled) doubts.add(speaker);
      if (last) last.text += ` ${whole}`;
      else turns.push({ speaker: "", text: whole });
    }
    opensSentence = /[.!?。！？]$/.test(whole);
  }
  return { turns, doubts };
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

/** The commoner way of naming speakers is the file's. */
function linesIn(text: string): [lines: Line[], isRecorded: boolean] {
  const lines = text.split(/\r\n?|\n/);
  if (lines.some((line) => CUE_TIMING.test(line))) return [cueLines(lines), true];
  const [headed, labelled] = [headedLines(lines), lines.map(labelledLine)];
  const named = (each: Line[]) => each.filter((line) => line.speaker !== undefined).length;
  return named(headed) > named(labelled) ? [headed, true] : [labelled, false];
}

/** Whether many of a text's lines open a turn, by speakers who come back. A few answers with colons do not. */
export function looksLikeDialogue(text: string): boolean {
  const [lines, isRecorded] = linesIn(text);
  const speakers = turnsOf(lines, isRecorded).turns.flatMap(({ speaker }) => speaker || []);
  const people = new Set(speakers).size;
  return people > 1 && speakers.length > Math.max(people, lines.filter(({ whole }) => whole).length / 4);
}

/** A transcript from `Speaker: text` lines, or from WebVTT or SRT subtitles, in which one turn may span many cues. */
export function parseTranscript(text: string, options: ImportOptions = {}): Imported {
  const { turns, doubts } = turnsOf(...linesIn(text));
  const imported = assemble(turns, options);
  if (doubts.size === 0) return imported;
  const listed = [...doubts].slice(0, LISTED_DOUBTS).map((label) => `"${label}"`);
  const warning =
    `Openings such as ${listed.join(", ")} were read as speech, and not as a speaker's name. ` +
    'If one is a name, write it as "Ann Lee" is written.';
  return { ...imported, warnings: [...imported.warnings, warning] };
}
