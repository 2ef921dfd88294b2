import { type Call, type ChatRequest, DEMO, type Reply, type Runner } from "@sondage/core";
import { demoReply } from "../demo/demo.ts";

/** A call as a script sees it. `prompt` is the text of its last message, and `text` that of them all. */
export type ScriptedCall = Call & { messages: ChatRequest["messages"]; prompt: string; text: string };

/** The reply's text, or any fields of the reply. With `undefined` the demo model answers. It may throw `Parked`. */
type Scripted = string | Partial<Reply> | undefined;

export interface TestRunner extends Runner {
  /** Every call, in the order of asking. */
  calls: ScriptedCall[];
}

export interface TestRunnerOptions {
  /** Default: `demo`. */
  model?: string;
  width?: number;
  contextTokens?: number;
}

/** A runner with no journal, network or retries, whose replies come from a function. It needs no closing. */
export function scriptedRunner(
  script: (call: ScriptedCall, index: number) => Scripted | Promise<Scripted>,
  { model: own = DEMO, width = 16, contextTokens = 128_000 }: TestRunnerOptions = {},
): TestRunner {
  const calls: ScriptedCall[] = [];
  const targetOf = (name = own) => ({ provider: DEMO, model: name.replace(/^demo:/, "") });
  return {
    calls,
    width,
    describe: (name) => ({ ...targetOf(name), context_tokens: contextTokens }),
    async ask(call) {
      const messages = call.request.kind === "chat" ? call.request.messages : [];
      const contents = messages.map(({ content }) => content);
      const seen = { ...call, messages, prompt: contents.at(-1) ?? "", text: contents.join("\n") };
      const scripted = await script(seen, calls.push(seen) - 1);
      if (scripted === undefined) return demoReply(call, targetOf(call.model));
      const usage = { input_tokens: 0, output_tokens: 0 };
      const fields = typeof scripted === "string" ? { text: scripted } : scripted;
      return { text: "", finish: "stop", ...targetOf(call.model), usage, cost_usd: 0, ...fields };
    },
  };
}

/** The same, with the demo model answering every call. */
export function demoRunner(options?: TestRunnerOptions): TestRunner {
  return scriptedRunner(() => undefined, options);
}
