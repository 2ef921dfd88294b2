import { tokensIn } from "@sondage/coding";
import { askUsable, type Parsed, type Reply } from "@sondage/core";
import { givenIn, isRefusal } from "../parse/given.ts";
import { pipedAnswer } from "../plan/piping.ts";
import type { Answer } from "../response.ts";
import { elicitations } from "./elicit/index.ts";
import { type Form, formOf } from "./form.ts";
import { conversation, remembered, type Turn } from "./memory.ts";
import type { Posed } from "./pose.ts";
import type { Respondent } from "./respondent.ts";
import type { Session } from "./session.ts";

/** How one question of a request ended. */
export type Asked = { posed: Posed; reply: Reply } & (
  | { status: "valid"; answer: Answer }
  | { status: "invalid" | "refused"; problem: string }
);

type Reading = { answer: Answer; reply: Reply } | { problem: string; refused?: boolean };

const COMPACTED = "Earlier turns were shortened to fit the model's context.";
const ALONE = "Asked alone, because the model gave it no usable answer in a request that held several questions.";

const answersOne = (reply: Reply, page: Posed[]): boolean =>
  page.some(
    ({ question: { type }, view }) => type.shape !== "text" && "value" in type.parse(givenIn(reply.text), view),
  );

/** Reads a reply into `readings`. A question's first usable answer stands, also when others are asked again. */
function readInto(readings: Reading[], page: Posed[], form: Form, reply: Reply, session: Session): Parsed<null> {
  const givens = form.open(reply);
  const problems = page.flatMap((posed, index) => {
    if (readings[index] && "answer" in readings[index]) return [];
    const parsed = elicitations[posed.question.elicit].read(givens[index], posed, reply, session);
    readings[index] = "value" in parsed ? { answer: parsed.value, reply } : parsed;
    return "value" in parsed || parsed.refused ? [] : form.blame(index, parsed.problem);
  });
  if (problems.length === 0) return { value: null };
  if (isRefusal(reply.text)) return { problem: "The model declined.", refused: true };
  // A model that gives one answer to several questions would do so again, so the request ends here.
  const isOneAnswer = page.length > 1 && givens.every((given) => given === undefined) && answersOne(reply, page);
  return isOneAnswer ? { value: null } : { problem: problems.join(" ") };
}

function turnOf(asked: Asked[], form: Form): Turn | undefined {
  const valid = asked.filter((each) => each.status === "valid");
  if (valid.length === 0) return undefined;
  const said = valid.map(({ posed: { question, view, offers }, answer }) => ({
    id: question.id,
    question: view.text,
    answer: pipedAnswer({ status: "valid", answer, offers }) ?? "",
  }));
  const { posed, reply } = valid[0]!;
  const inOneReply = valid.length === asked.length && valid.every((each) => each.reply === reply);
  const text = inOneReply ? reply.text : said.map(({ question, answer }) => `${question} ${answer}`).join("\n");
  return { asked: form.text, stimuli: posed.stimuli, reply: text, said };
}

async function request(
  page: Posed[],
  earlier: (Turn | undefined)[],
  respondent: Respondent,
  session: Session,
): Promise<{ asked: Asked[]; form: Form }> {
  const { question, stimuli } = page[0]!;
  const { system, info, persona, model, key } = respondent;
  const form = formOf(page, session.say);
  const turns = remembered(question.memory, earlier);
  const { max_tokens = form.max_tokens, ...sampling } = persona.settings ?? {};
  // Asking again sends the first reply back, so there must be room for two.
  const room = turns.length === 0 ? 0 : 0.9 * info.context_tokens - 2 * max_tokens - tokensIn(system.content);
  const { messages, compacted } = conversation(turns, { asked: form.text, stimuli }, room, session.say);
  const { logprobs } = elicitations[question.elicit];
  const readings: Reading[] = [];
  const outcome = await askUsable(
    session.runner,
    {
      key: [...key, question.id],
      model,
      request: {
        kind: "chat",
        messages: [system, ...messages],
        schema: form.schema,
        max_tokens,
        ...sampling,
        logprobs,
      },
      hint: { persona, reply: form.simulate },
    },
    (_, reply) => readInto(readings, page, form, reply, session),
  );

  const asked: Asked[] = [];
  for (const [index, posed] of page.entries()) {
    const reading = readings[index];
    if (reading && "answer" in reading) {
      const completed = elicitations[question.elicit].complete?.(reading.answer, posed, respondent, session);
      const answer = (completed instanceof Promise ? await completed : completed) ?? reading.answer;
      asked.push({
        posed,
        reply: reading.reply,
        status: "valid",
        answer: compacted ? { note: COMPACTED, ...answer } : answer,
      });
    } else if (outcome.status === "valid" || reading?.refused) {
      asked.push({
        posed,
        reply: outcome.reply,
        status: reading!.refused ? "refused" : "invalid",
        problem: reading!.problem,
      });
    } else asked.push({ posed, reply: outcome.reply, status: outcome.status, problem: outcome.problem });
  }
  return { asked, form };
}

/**
 * Puts the questions in one request. Those that get no usable answer there are asked one at a time, unless the first
 * fails that way too. `turn` is what later questions may remember of it all.
 */
export async function askPage(
  page: Posed[],
  earlier: (Turn | undefined)[],
  respondent: Respondent,
  session: Session,
): Promise<{ asked: Asked[]; turn: () => Turn | undefined }> {
  const { asked, form } = await request(page, earlier, respondent, session);
  const turns = page.length > 1 ? [...earlier] : earlier;
  let helps = false;
  for (const [index, { posed, status }] of page.length > 1 ? asked.entries() : []) {
    if (status !== "invalid") continue;
    const lone = await request([posed], turns, { ...respondent, key: [...respondent.key, "alone"] }, session);
    const again = lone.asked[0]!;
    asked[index] = again.status === "valid" ? { ...again, answer: { note: ALONE, ...again.answer } } : again;
    if (again.status === "invalid" && !helps) break;
    helps = true;
    turns.push(turnOf(lone.asked, lone.form));
  }
  return { asked, turn: () => turnOf(asked, form) };
}
