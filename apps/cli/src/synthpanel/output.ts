import type { Command } from "commander";
import { type Output, outputFor } from "../output.ts";
import type { SynthpanelGlobals } from "./globals.ts";

export interface MessageOutput extends Output {
  verbose: boolean;
  /** Prints a result in synthpanel's envelope, or else its text form. */
  message(message: string, payload: object, text: Parameters<Output["result"]>[1]): void;
}

/** A command's output, under the log level that synthpanel's flags and variable ask for. */
export function messageOutputFor(command: Command): MessageOutput {
  const level = process.env.SYNTHPANEL_LOG_LEVEL?.toLowerCase() ?? "";
  const { verbose = level === "debug", quiet } = command.optsWithGlobals<SynthpanelGlobals>();
  if (!quiet && !verbose && ["warning", "error", "critical"].includes(level)) command.setOptionValue("quiet", true);
  const output = outputFor(command);
  return {
    ...output,
    verbose,
    message(message, payload, text) {
      const head = output.outputFormat === "ndjson" ? { type: "message", text: message } : { message };
      // A payload's own `type` does not replace the line's.
      output.result({ ...head, ...payload, ...head }, text);
    },
  };
}
