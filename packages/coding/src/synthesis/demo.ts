// The demo model cannot read, so its themes are the commonest words. Its counts and quotations are real.
import type { SourceText } from "../source-text.ts";
import { contentStems, keywords } from "../text/keywords.ts";
import { sentences } from "../text/sentences.ts";
import { stem } from "../text/words.ts";
import type { Part } from "./types.ts";

const THEMES = 4;
const BLAND = contentStems(
  "think feel thing say said make want need know point lot bit much still even going get come agree see sure good " +
    "hard people one way honestly mostly depends matters view take mind whole sounds would rather right part differently",
);

/** Short sentences are mostly greetings and assent. */
function mainSentence({ text }: SourceText): string {
  return sentences(text).reduce((longest, each) => (each.length > longest.length ? each : longest), "");
}

/** The words that stand in for themes: common in the answers, absent from the questions, and not all from one phrase. */
function demoTopics(batch: readonly SourceText[]): { word: string; texts: number[] }[] {
  const asked = contentStems([...new Set(batch.map((source) => source.question))].join(" "));
  const topics: { word: string; texts: number[] }[] = [];
  for (const keyword of keywords(batch.map(mainSentence))) {
    if (topics.length === THEMES) break;
    if (asked.has(stem(keyword.word)) || BLAND.has(stem(keyword.word))) continue;
    if (!topics.some((topic) => keyword.texts.every((index) => topic.texts.includes(index)))) topics.push(keyword);
  }
  return topics;
}

function demoProse(names: string[]) {
  const [first = "the topic", second = first, ...rest] = names.map((name) => name.toLowerCase());
  return {
    summary: `The answers return most often to ${first}, and then to ${[second, ...rest].join(", ")}.`,
    agreements: [`Many treat ${first} as the deciding matter.`],
    disagreements: [`They differ over how much weight to give to ${second}.`],
    surprises: rest.slice(-1).map((name) => `Several brought up ${name} without being asked.`),
    recommendation: `Ask people about ${first} first.`,
  };
}

export function demoReading(batch: SourceText[], tags: readonly string[]): object {
  const themes = demoTopics(batch).map(({ word, texts }) => ({
    name: word[0]!.toUpperCase() + word.slice(1),
    description: `Answers that mention ${word}.`,
    answers: texts.map((index) => index + 1),
    quotations: texts.slice(0, 2).map((index) => ({
      answer: index + 1,
      text: mainSentence(batch[index]!),
    })),
  }));
  const said = contentStems(batch.map((source) => source.text).join(" "));
  const applying = tags.filter((tag) => [...contentStems(tag)].some((root) => said.has(root)));
  return { themes, ...demoProse(themes.map((theme) => theme.name)), tags: applying };
}

export function demoMerging(parts: Part[]): object {
  const byName = new Map(parts.flatMap((part) => part.themes).map((theme) => [theme.name, theme.description]));
  const themes = [...byName].map(([name, description]) => ({ name, description, merges: [] }));
  return { themes, ...demoProse([...byName.keys()].slice(0, THEMES)), tags: parts.flatMap((part) => part.tags) };
}
