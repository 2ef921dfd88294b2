import {
  askUsable,
  type ChatCall,
  jsonIn,
  type Key,
  MAX_ATTEMPTS,
  type Parsed,
  parkedStatus,
  type Runner,
  randomFor,
  type Status,
  settleAll,
  type Wording,
  wording,
} from "@sondage/core";
import { z } from "zod";
import { type CodingPrompts, codingPrompts } from "../prompts.ts";
import { replySchema } from "../reply-schema.ts";
import { hasText, type SourceText } from "../source-text.ts";
import { quoted } from "../text/inert.ts";
import { contentStems } from "../text/keywords.ts";
import { tokensIn } from "../text/tokens.ts";
import { type Codebook, codesIn } from "./codebook.ts";

export interface CodingOptions {
  /** Starts every call's key. */
  key: Key;
  model?: string;
  prompts?: Partial<CodingPrompts>;
}

export interface CodedText {
  text_id: string;
  /** `skipped`: the text was blank. */
  status: Status;
  /** The model's codes. The list is empty where none applies, and `null` unless `status` is `valid`. */
  codes: string[] | null;
  response_text: string | null;
}

type Verdict = Omit<CodedText, "text_id">;

const replyShape = z.union([z.object({ codes: z.union([z.array(z.string()), z.string()]) }), z.array(z.string())]);

function parseCodes(text: string, book: Codebook): Parsed<string[]> {
  const json = replyShape.safeParse(jsonIn(text)).data;
  const list = json && [Array.isArray(json) ? json : json.codes].flat().join(";");
  const codes = list === "" ? [] : (codesIn(list ?? text, book) ?? codesIn(text.replace(/^\s*codes?:/i, ""), book));
  if (!codes)
    return { problem: `Reply only with names from this list, or none: ${book.codes.map((c) => c.name).join("; ")}` };
  return codes.length > 1 && !book.multiple ? { problem: "Name just one code." } : { value: codes };
}

function instruction({ codes }: Codebook, say: Wording<CodingPrompts>): string {
  const lines = codes.flatMap(({ name, definition = name, examples = [] }) => [
    say("code_entry", { name, definition }),
    ...examples.map((example) => say("code_example", { example: quoted(example) })),
  ]);
  return say("code_instruction", { codes: lines.join("\n") });
}

/** The demo model gives a code to a text that uses a word of its name, or of its definition alone. */
function demoCodes(text: string, { codes, multiple }: Codebook): string {
  const said = contentStems(text);
  const cues = codes.map(({ name, definition = "" }) => contentStems(`${name} ${definition}`));
  const isOwn = (cue: string) => cues.filter((each) => each.has(cue)).length === 1;
  const matches = codes.filter(({ name }, index) =>
    [...cues[index]!].some((cue) => said.has(cue) && (isOwn(cue) || contentStems(name).has(cue))),
  );
  return JSON.stringify({ codes: matches.slice(0, multiple ? undefined : 1).map(({ name }) => name) });
}

/**
 * Codes each text on its own, and returns a row for each, in order. Calls are keyed by wording, so identical texts are
 * paid for once and get the same codes, and sorting or extending a table costs only its new texts.
 */
export async function applyCodebook(
  texts: readonly SourceText[],
  book: Codebook,
  runner: Runner,
  options: CodingOptions,
): Promise<CodedText[]> {
  const say = wording(codingPrompts, options.prompts);
  const names = book.codes.map(({ name }) => name);
  const system = instruction(book, say);
  const schema = replySchema({ codes: z.array(z.enum(names)).max(book.multiple ? names.length : 1) });
  const max_tokens = 30 + tokensIn(JSON.stringify(names));

  function taskFor({ text, question }: SourceText): string {
    const task = say(book.multiple ? "code_several" : "code_single", { text: quoted(text.trim()) });
    return question ? `${say("code_question", { question })}\n${task}` : task;
  }

  async function code([task, text]: [string, string]): Promise<Verdict> {
    const digest = randomFor([task]);
    const messages = [{ role: "system", content: system } as const, { role: "user", content: task } as const];
    const call: ChatCall = {
      key: [...options.key, "code", digest() * 2 ** 32, digest() * 2 ** 32],
      model: options.model,
      request: { kind: "chat", messages, schema, max_tokens },
      hint: { reply: () => demoCodes(text, book) },
    };
    const outcome = await askUsable(runner, call, (reply) => parseCodes(reply, book));
    const codes = outcome.status === "valid" ? outcome.value : null;
    return { status: outcome.status, codes, response_text: outcome.reply.text };
  }

  const distinct = new Map(texts.filter(hasText).map((source) => [taskFor(source), source.text]));
  const verdicts = new Map<string, Verdict>();
  for (const settled of await settleAll(runner, distinct, code)) {
    verdicts.set(settled.input[0], settled.parked ? uncoded(parkedStatus(settled.parked)) : settled.value);
  }
  return texts.map((source) => ({ text_id: source.id, ...(verdicts.get(taskFor(source)) ?? uncoded("skipped")) }));
}

const uncoded = (status: Status): Verdict => ({ status, codes: null, response_text: null });

export function maxCodingCalls(texts: number): number {
  return texts * MAX_ATTEMPTS;
}
