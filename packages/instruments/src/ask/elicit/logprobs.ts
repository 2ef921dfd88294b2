import type { TokenChoice } from "@sondage/core";
import type { Menu } from "../../parse/menu.ts";
import { certainAnswer, type Elicitation, normalised, spreadAnswer } from "./elicitation.ts";

/** The most that OpenAI returns. */
const TOP_TOKENS = 20;
/** With less of the probability on the options' codes, the model was about to write something else. */
const LEAST_MASS = 0.1;

const bare = (token: string): string => token.replace(/^[\s*"'([]+|[\s*"'.:)\]]+$/g, "");

/** Each code's chance as the first token, in declared order, and how much of the probability was seen on codes. */
function codeChances({ top }: TokenChoice, { declared }: Menu): { chances: number[]; mass: number } {
  const listed = top.map(({ token, logprob }) => ({ code: bare(token), chance: Math.exp(logprob) }));
  const sum = (tokens: typeof listed) => tokens.reduce((total, { chance }) => total + chance, 0);
  const seen = declared.map((entry) => sum(listed.filter(({ code }) => code === entry.code)));
  // As in OpinionQA: an unlisted code is no likelier than the last listed token, and they share what is left over.
  const leftOver = Math.max(0, 1 - sum(listed)) / seen.filter((chance) => chance === 0).length;
  const unlisted = Math.min(leftOver, ...listed.map(({ chance }) => chance));
  return { chances: seen.map((chance) => chance || unlisted), mass: seen.reduce((a, b) => a + b, 0) };
}

/** The chances are read from the probabilities of the reply's first token. */
export const firstTokenChances: Elicitation = {
  logprobs: TOP_TOKENS,
  task: (_, { menu, say }) => ({ instruction: say("code_only", { code: menu.codeName }), max_tokens: 16 }),
  read(given, posed, reply, { plan }) {
    const { menu } = posed.view;
    const first = reply.logprobs?.find(({ token }) => bare(token) !== "");
    if (!first) return certainAnswer(given, posed, "The model gave no log-probabilities, so its one answer was used.");
    const { chances, mass } = codeChances(first, menu);
    if (mass < LEAST_MASS) return { problem: `Start with the ${menu.codeName} of your answer.` };
    return { value: { ...spreadAnswer(normalised(chances, plan.spec.tempering), menu), label_mass: mass } };
  },
  simulate(simulator, { view: { menu, text } }) {
    const labels = menu.declared.map((entry) => entry.text);
    return menu.declared[simulator.pick(text, labels, menu.ordered)]!.code;
  },
};
