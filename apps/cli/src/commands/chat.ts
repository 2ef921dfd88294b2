import type { Command } from "commander";
import { dollars } from "../options.ts";

export function chat(program: Command): void {
  program
    .command("chat")
    .description("interview one persona of a saved run, in the conversation that it had")
    .argument("<run>", "a run folder")
    .argument("[questions...]", "ask these and leave; without them, read lines from the terminal")
    .option("--persona <id>", "a persona_id from the run's tables, or a name (default: the first)")
    .option("--max-cost <usd>", "a hard cap in dollars on the whole run, chats included", dollars)
    .action(
      async (path: string, questions: string[], flags: { persona?: string; maxCost?: number }, command: Command) => {
        const [{ openChat }, { converse }] = await Promise.all([import("@sondage/study"), import("../chatting.ts")]);
        const output = (await import("../output.ts")).outputFor(command);
        const opened = await openChat(path, flags);
        await converse(opened, questions, output).finally(() => opened.close());
      },
    );
}
