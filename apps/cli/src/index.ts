#!/usr/bin/env node
import { Command, Option } from "commander";
import { version } from "../package.json";
import { commands } from "./commands/index.ts";
import { outputFormats, repeated } from "./options.ts";
import { withGlobalsAfterCommand } from "./synthpanel/globals.ts";

const program = new Command("sondage")
  .description("Try a study on language-model personas before paying for people, and learn how far to trust it.")
  .version(version)
  .addOption(new Option("--output-format <format>", "how to print results").choices(outputFormats).default("text"))
  .option("-q, --quiet", "leave out progress and notices")
  .option("--plugin <module>", "a file or package that adds to Sondage; may be repeated", repeated)
  .hook("preAction", async (root) => (await import("./prepare.ts")).prepare(root.opts().plugin))
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("Add --help to see the options.")
  .addHelpText("after", "\nNew here? Try: sondage demo");
for (const add of commands) add(program);

// A reader such as `head` may leave early. The work goes on, since it may be paid for.
process.stdout.on("error", () => {});

try {
  await program.parseAsync(withGlobalsAfterCommand(process.argv.slice(2), program), { from: "user" });
} catch (error) {
  const { explain } = await import("./errors.ts");
  process.stderr.write(`${explain(error)}\n`);
  process.exitCode ||= 1;
}
