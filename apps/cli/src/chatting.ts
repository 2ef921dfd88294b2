import { createInterface } from "node:readline";
import { counted, DEMO, isInputError, suggest } from "@sondage/core";
import { formatCost, sourceNotice } from "@sondage/report";
import type { Chat } from "@sondage/study";
import { explain } from "./errors.ts";
import type { Output } from "./output.ts";

const UNANSWERED = 2;
const QUIT = ["/quit", "/exit"];

const forgotten = (count: number): string => `The persona has forgotten ${counted(count, "question")} of this chat.`;

const slashCommands: Record<string, { help: string; run(chat: Chat): string }> = {
  "/persona": {
    help: "what the persona was told about itself",
    run: ({ conversation }) => conversation.messages[0]!.content,
  },
  "/history": {
    help: "all that it was asked and has said",
    run: ({ messages }) =>
      messages
        .filter(({ role }) => role !== "system")
        .map(({ role, content }) => `${role === "user" ? "Asked" : "Said"}: ${content}`)
        .join("\n\n"),
  },
  "/status": {
    help: "the model, and the cost so far",
    run: ({ status }) =>
      `${status.provider}:${status.model}. This chat: ${counted(status.calls, "call")}, ${formatCost(status.cost_usd)}. ` +
      `The whole run: ${formatCost(status.run_cost_usd)}.`,
  },
  "/undo": { help: "make it forget the last question", run: (chat) => forgotten(chat.forget(1)) },
  "/clear": { help: "go back to where the study left it", run: (chat) => forgotten(chat.forget()) },
  "/help": {
    help: "this list",
    run: () =>
      [...Object.entries(slashCommands), [QUIT[0]!, { help: "leave" }] as const]
        .map(([name, { help }]) => `${name.padEnd(10)}${help}`)
        .join("\n"),
  },
};

async function* typedLines(): AsyncGenerator<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr, prompt: "\n> " });
  const prompt = () => process.stdin.isTTY && terminal.prompt();
  try {
    prompt();
    for await (const line of terminal) {
      yield line;
      prompt();
    }
  } finally {
    terminal.close();
  }
}

/** Puts each line to the persona, or obeys it if it is a slash command. With `json`, the turns are printed at the end. */
export async function converse(chat: Chat, questions: string[], output: Output): Promise<void> {
  const { id } = chat.conversation.persona;
  const marks = { synthetic: true, simulated: chat.status.provider === DEMO };
  const asText = output.outputFormat === "text";
  const turns: object[] = [];
  output.notice(sourceNotice[marks.simulated ? "simulated" : "synthetic"]!);
  if (questions.length === 0) output.notice(`You are talking to ${chat.name}. /help lists the commands.`);

  async function ask(question: string): Promise<void> {
    const { left_out, ...turn } = await chat.ask(question);
    turns.push(turn);
    output.stream({ type: "turn", ...turn, ...marks });
    if (left_out > 0) output.notice(`The oldest ${counted(left_out, "exchange")} did not fit the model's window.`);
    if (asText)
      output.result({}, `${chat.name}: ${turn.status === "valid" ? turn.answer : `(${turn.status}) ${turn.answer}`}`);
  }

  for await (const typed of questions.length > 0 ? questions : typedLines()) {
    const line = typed.trim();
    if (QUIT.includes(line)) break;
    if (line.startsWith("/")) {
      const unknown = () => `There is no command ${line}. ${suggest(line, [...Object.keys(slashCommands), ...QUIT])}`;
      const text = slashCommands[line]?.run(chat) ?? unknown();
      if (asText) output.result({}, text);
      else output.notice(text);
    } else if (line !== "") {
      await ask(line).catch((error) => {
        if (!isInputError(error)) throw error;
        process.stderr.write(`${explain(error)}\n`);
        process.exitCode = UNANSWERED;
      });
    }
  }
  if (!asText) output.result({ persona_id: id, ...marks, turns, ...chat.status }, "");
}
