import { type Command, InvalidArgumentError, Option } from "commander";

export const outputFormats = ["text", "json", "ndjson"] as const;

export interface GlobalOptions {
  outputFormat: (typeof outputFormats)[number];
  quiet?: boolean;
}

function numberParser(wanted: string, accepts: (value: number) => boolean): (text: string) => number {
  return (text) => {
    const value = text.trim() === "" ? Number.NaN : Number(text);
    if (!Number.isFinite(value) || !accepts(value)) throw new InvalidArgumentError(`Give ${wanted}.`);
    return value;
  };
}

export const anyNumber = numberParser("a number", () => true);
export const wholeNumber = numberParser("a whole number", Number.isSafeInteger);
export const count = numberParser("a whole number above 0", (value) => Number.isSafeInteger(value) && value > 0);
export const dollars = numberParser("an amount in dollars, such as 2.50", (value) => value >= 0);

/** `--attributes a,b` */
export function commaList(text: string): string[] {
  return text
    .split(",")
    .map((part) => part.trim())
    .filter(Boolean);
}

/** For a flag that may be given several times. */
export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** The flags of every command that pays for calls. */
export interface SpendingOptions {
  dryRun?: boolean;
  maxCost?: number;
  maxCalls?: number;
  yes?: boolean;
  maxConcurrent?: number;
  batch?: boolean;
  offline?: boolean;
  queue?: string;
}

export function withSpendingOptions(command: Command): Command {
  return command
    .option("--dry-run", "show the calls, their cost and the prompts, and send nothing")
    .option("--max-cost <usd>", "a hard cap in dollars, counted across resumes", dollars)
    .option("--max-calls <n>", "the most new calls to make without confirmation (default: 5000)", count)
    .option("-y, --yes", "confirm a study that can make more calls than that")
    .option("--max-concurrent <n>", "the most calls in flight (default: found from the provider's limits)", count)
    .option("--batch", "use the provider's batch API; run again later to fetch the answers")
    .option("--offline", "rebuild every output from the journal, and send nothing")
    .addOption(
      new Option("--queue <url>", "have workers make the calls, through Redis or Valkey").conflicts([
        "batch",
        "offline",
      ]),
    );
}

/** A password in the environment stays out of the shell's history and the list of processes. */
export const queueAddress = (url: string) => ({ url, password: process.env.SONDAGE_QUEUE_PASSWORD });
