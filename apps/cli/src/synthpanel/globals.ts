import type { Command } from "commander";
import type { GlobalOptions } from "../options.ts";

const USAGE_ERROR = 2;
const WITH_VALUE = ["--model", "--config", "--profile"];
const SWITCHES = ["-v", "--verbose"];

/** The share of a panel's answers that may fail, by default. */
export const FAILURE_THRESHOLD = 0.5;

export interface SynthpanelGlobals extends GlobalOptions {
  model?: string;
  config?: string;
  profile?: string;
  verbose?: boolean;
}

/** A command that synthpanel has too. It takes that tool's global flags, and exits as it does on a usage error. */
export function synthpanelCommand(program: Command, name: string, model = "by the first key that is set"): Command {
  return program
    .command(name)
    .option("--model <model>", `provider:id, an alias or demo (default: ${model})`)
    .option("--config <file>", "a YAML file of settings, which may hold max_cost")
    .option("--profile <name>", "named settings: default, consumer, research or one of your own")
    .option("-v, --verbose", "show each answer as it arrives")
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : USAGE_ERROR));
}

/**
 * Moves synthpanel's global flags from before the command to just after it. Declared on the program, `--model` would
 * be taken away from every command that has its own.
 */
export function withGlobalsAfterCommand(args: string[], program: Command): string[] {
  const takesValue = [...WITH_VALUE, ...program.options.filter(({ required }) => required).map(({ long }) => long)];
  const [kept, moved, rest]: [string[], string[], string[]] = [[], [], [...args]];
  while (rest[0]?.startsWith("-")) {
    const isTheirs = [...WITH_VALUE, ...SWITCHES].includes(rest[0].split("=")[0]!);
    (isTheirs ? moved : kept).push(...rest.splice(0, takesValue.includes(rest[0]) ? 2 : 1));
  }
  const command = rest.splice(0, 1);
  // As in synthpanel, a dash and then words is no option. The space hides it from the parser, and `prompt` trims it.
  const words = command[0] === "prompt" ? rest.map((word) => word.replace(/^-[^=]*\s/, " $&")) : rest;
  return [...kept, ...command, ...moved, ...words];
}
