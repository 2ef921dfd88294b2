import { tokensIn } from "@sondage/coding";
import { askUsable, type ChatCall, InputError, isParked, type Message, type Runner } from "@sondage/core";
import { type CatalogOptions, type OpenRunner, openJournal, openRunner } from "@sondage/llm";
import type { Conversation, Exchange } from "../kind.ts";
import { journalPath } from "../run/folder.ts";
import { conductUntilParked } from "../run/forecast.ts";
import { writeOutputs } from "../run/outputs.ts";
import { runnerOptions } from "../run/resolve.ts";
import { type SavedRun, savedRun, withRun } from "../run/saved.ts";
import { type ChatTurn, storeChats, storedChats } from "./chat-log.ts";

const REPLY_TOKENS = 400;
const SUGGESTED = 5;
/** After a run of coded answers, a model would otherwise go on replying in codes. */
const INSTRUCTION = "Answer in your own words.";
/** The part of a model's window that a conversation may fill, since tokens are only estimated. */
const WINDOW_SHARE = 0.8;

export interface ChatOptions extends CatalogOptions {
  /** A persona's id or name. Default: the first that answered. */
  persona?: string;
  /** A hard cap on all that the run has cost, chats included. */
  maxCost?: number;
}

const nameOf = ({ id, attributes }: Conversation["persona"]): string => String(attributes.name ?? `Persona ${id}`);

/** Finds a persona's requests and replies by replaying the run, since its journal also holds earlier versions of them. */
async function conversationOf(
  run: SavedRun,
  wanted: string | undefined,
  options: CatalogOptions,
): Promise<Conversation> {
  const { kind, study, pins, journal, folder } = run;
  const replaying = await openRunner({ ...options, ...runnerOptions(kind, study), journal, mode: "offline" });
  const met = new Map<string, string>();
  let id: string | undefined;
  const exchanges: Exchange[] = [];
  const runner: Runner = {
    width: replaying.width,
    describe: (model) => replaying.describe(model),
    async ask(call) {
      const reply = await replaying.ask(call);
      const persona = call.hint?.persona;
      if (!persona || call.request.kind !== "chat") return reply;
      met.set(persona.id, nameOf(persona));
      if (id === undefined && [undefined, persona.id, persona.attributes.name].includes(wanted)) id = persona.id;
      if (persona.id === id) exchanges.push({ call: call as ChatCall, reply });
      return reply;
    },
  };
  const replayed = conductUntilParked(kind, study, {
    runner,
    seed: study.seed,
    prompts: pins.prompts,
    add() {},
    keep() {},
  });
  await replayed.finally(() => replaying.close());
  const conversation = exchanges.length > 0 ? kind.conversation!(exchanges) : undefined;
  if (conversation) return conversation;
  if (met.size === 0) throw new InputError(`No persona in ${folder} has answered yet. Run the study first.`);
  const others = [...met].filter(([other]) => other !== id).slice(0, SUGGESTED);
  const listed = others.map(([other, name]) => `${other} (${name})`).join(", ");
  throw new InputError(`No persona "${wanted ?? id}" said anything in ${folder}. Name another, such as ${listed}.`);
}

/** The system message, and as many of the latest exchanges as fit. */
function fitted(messages: Message[], room: number): Message[] {
  const start = messages[0]!.role === "system" ? 1 : 0;
  const sizes = messages.map(({ content }) => tokensIn(content));
  let size = sizes.reduce((sum, each) => sum + each, 0);
  let from = start;
  for (; size > room && from + 1 < messages.length; from += 2) size -= sizes[from]! + sizes[from + 1]!;
  return [...messages.slice(0, start), ...messages.slice(from)];
}

/** An interview with one persona of a saved run. It holds the run's journal until it is closed. */
export class Chat {
  private readonly log: ChatTurn[];

  constructor(
    private readonly run: SavedRun,
    private readonly runner: OpenRunner,
    /** What the persona was told and said in the study. */
    readonly conversation: Conversation,
  ) {
    this.log = storedChats(run.journal);
  }

  get name(): string {
    return nameOf(this.conversation.persona);
  }

  /** What this persona remembers of its chats, earlier sittings included. */
  private get turns(): ChatTurn[] {
    return this.log.filter((turn) => turn.remembered && turn.persona_id === this.conversation.persona.id);
  }

  /** The study's conversation, and the chat since. */
  get messages(): Message[] {
    const chat = this.turns.flatMap(({ question, answer }): Message[] => [
      { role: "user", content: question },
      { role: "assistant", content: answer },
    ]);
    return [...this.conversation.messages, ...chat];
  }

  get status() {
    const { usage, total_usage } = this.runner.summary();
    const { provider, model } = this.runner.describe(this.conversation.model);
    return { provider, model, calls: usage.calls, cost_usd: usage.cost_usd, run_cost_usd: total_usage.cost_usd };
  }

  /**
   * Asks a question. `left_out` counts the oldest exchanges that did not fit the model's window.
   * @throws InputError if no answer came. The chat can go on.
   */
  async ask(question: string): Promise<ChatTurn & { left_out: number }> {
    const { persona, model } = this.conversation;
    const whole: Message[] = [...this.messages, { role: "user", content: `${question}\n${INSTRUCTION}` }];
    const messages = fitted(whole, WINDOW_SHARE * this.runner.describe(model).context_tokens - REPLY_TOKENS);
    const call: ChatCall = {
      key: ["chat", persona.id, this.log.length + 1],
      model,
      request: { kind: "chat", messages, max_tokens: REPLY_TOKENS },
      hint: { persona, reply: (simulator) => simulator.remark(question) },
    };
    const { status, reply } = await askUsable(this.runner, call, (value) => ({ value })).catch((error) => {
      throw isParked(error) ? new InputError(`No answer came. ${error.message}`) : error;
    });
    const turn: ChatTurn = {
      ...{ persona_id: persona.id, question, answer: reply.text, status, remembered: status === "valid" },
      ...{ provider: reply.provider, model: reply.model, cost_usd: reply.cost_usd, time: new Date().toISOString() },
    };
    this.log.push(turn);
    storeChats(this.run.journal, this.log);
    return { ...turn, left_out: (whole.length - messages.length) / 2 };
  }

  /** Takes the latest turns of the chat out of the persona's memory, and says how many. The record keeps them. */
  forget(count = Number.POSITIVE_INFINITY): number {
    const dropped = this.turns.slice(-count);
    for (const turn of dropped) turn.remembered = false;
    storeChats(this.run.journal, this.log);
    return dropped.length;
  }

  /** Brings the run's files up to date with what was said and spent. */
  async close(): Promise<void> {
    try {
      if ((await this.runner.close()).usage.calls > 0) await writeOutputs(this.run);
    } finally {
      this.run.journal.close();
    }
  }
}

/** Takes up a persona's conversation where the study left it. Nothing said here enters the study's results. */
export async function openChat(path: string, { persona, maxCost, ...catalog }: ChatOptions = {}): Promise<Chat> {
  const { folder, kind, study } = await withRun(path, (run) => run);
  if (!kind.conversation)
    throw new InputError(`${folder} holds a ${study.kind} study, which has no persona to talk to.`);
  const journal = openJournal(journalPath(folder));
  try {
    const run = savedRun(folder, journal, kind, study);
    const conversation = await conversationOf(run, persona, catalog);
    const { model = study.model } = conversation;
    // Only this persona's model needs a key, unless a single price is tied to the study's own.
    const models = study.spec.price ? { models: [model] } : { model, models: [] };
    return new Chat(
      run,
      await openRunner({ ...catalog, ...runnerOptions(kind, study), ...models, journal, maxCost }),
      conversation,
    );
  } catch (error) {
    journal.close();
    throw error;
  }
}
