import type { Command } from "commander";
import { type SynthpanelGlobals, synthpanelCommand } from "../synthpanel/globals.ts";

export function prompt(program: Command): void {
  synthpanelCommand(program, "prompt")
    .description("send one prompt to a model, with no persona")
    .argument("<words...>")
    .action(async (words: string[], flags: SynthpanelGlobals, command: Command) => {
      const { askPrompt, callOptionsOf, readProfile } = await import("@sondage/study");
      const output = (await import("../synthpanel/output.ts")).messageOutputFor(command);
      const options = callOptionsOf(await readProfile(flags), flags.model);
      const text = words.map((word) => word.replace(/^ -/, "-")).join(" ");
      const { response, ...about } = await askPrompt(text, options);
      output.message(response, about, response);
      const source = about.simulated ? "Simulated by the demo model" : `From ${about.model}`;
      if (output.outputFormat === "text") output.notice(`\n${source} (cost: ${about.cost}).`);
    });
}
