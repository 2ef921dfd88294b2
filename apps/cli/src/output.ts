import { type Block, blocksToText, printable, type Report, toText } from "@sondage/report";
import type { Command } from "commander";
import type { GlobalOptions } from "./options.ts";

const MAX_WIDTH = 120;

/** Results go to standard output in the chosen format, and everything else to standard error. */
export interface Output extends GlobalOptions {
  /** Prints `data` as JSON, or else the text form. Any `warnings` in it go to standard error. */
  result(data: object, text: Report | Block[] | string, options?: { brief?: boolean }): void;
  /** With `ndjson`, prints a line as the work goes on. */
  stream(event: { type: string }): void;
  notice(message: string): void;
}

export function outputFor(command: Command): Output {
  const { outputFormat, quiet } = command.optsWithGlobals<GlobalOptions>();
  const width = Math.min(process.stdout.columns || MAX_WIDTH, MAX_WIDTH);
  const line = (value: object): void => void process.stdout.write(`${JSON.stringify(value)}\n`);
  const tell = (message: string): void => void process.stderr.write(`${printable(message)}\n`);
  return {
    outputFormat,
    quiet,
    result(data, text, { brief } = {}) {
      if (outputFormat === "json") line(data);
      else if (outputFormat === "ndjson") line({ type: "result", ...data });
      else if (typeof text === "string") process.stdout.write(`${printable(text)}\n`);
      else process.stdout.write(Array.isArray(text) ? blocksToText(text, { width }) : toText(text, { width, brief }));
      for (const warning of (data as { warnings?: string[] }).warnings ?? []) tell(`Warning: ${warning}`);
    },
    stream(event) {
      if (outputFormat === "ndjson") line(event);
    },
    notice(message) {
      if (!quiet) tell(message);
    },
  };
}
