import type { Command } from "commander";
import { count, dollars } from "../options.ts";
import { type SynthpanelGlobals, synthpanelCommand } from "../synthpanel/globals.ts";

const DEFAULT_MAX_COST = 2;

interface Flags extends SynthpanelGlobals {
  workspace?: string;
  maxCost?: number;
  maxCalls: number;
}

export function mcpServe(program: Command): void {
  synthpanelCommand(program, "mcp-serve", "haiku")
    .description("serve an agent over the Model Context Protocol, on standard input and output")
    .option("--workspace <dir>", "the only folder that a client's paths can reach (default: the working folder)")
    .option("--max-cost <usd>", `the most that one tool call may spend (default: ${DEFAULT_MAX_COST})`, dollars)
    .option("--max-calls <n>", "the most model calls for one tool call, where a price is unknown", count, 500)
    .action(async (flags: Flags) => {
      const profile = await (await import("@sondage/study")).readProfile(flags);
      const { workspaceOf } = await import("../mcp/settings.ts");
      (await import("../mcp/server.ts")).serve({
        workspace: workspaceOf(flags.workspace),
        model: flags.model ?? profile.model ?? "haiku",
        maxCost: flags.maxCost ?? profile.max_cost ?? DEFAULT_MAX_COST,
        maxCalls: flags.maxCalls,
      });
    });
}
