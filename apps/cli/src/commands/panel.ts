import { type Command, Option } from "commander";
import { anyNumber, repeated, wholeNumber, withSpendingOptions } from "../options.ts";
import { FAILURE_THRESHOLD, synthpanelCommand } from "../synthpanel/globals.ts";

export function panel(program: Command): void {
  const command = synthpanelCommand(program, "panel")
    .description("interview personas, with synthpanel's files and flags")
    .command("run")
    .description("put an instrument to a panel, follow its routes, and summarise the answers")
    .requiredOption("--personas <file>", "a YAML file of personas, or a pack")
    .requiredOption("--instrument <file>", "a YAML instrument, or a pack")
    .option("--var <name=value>", "fills {name} in the questions; may be repeated", repeated)
    .option("--vars-file <file>", "a YAML mapping of variables")
    .option("--allow-unresolved", "send a {placeholder} that has no value as it stands")
    .option("--models <list>", "a:3,b:1 splits the personas by weight; a,b has everyone answer on each")
    .option("--blend", "everyone answers on each of --models, and the shares are mixed by weight")
    .option("--temperature <t>", "the sampling temperature (default: the provider's)", anyNumber)
    .option("--top-p <p>", "nucleus sampling (default: the provider's)", anyNumber)
    .option("--prompt-template <file>", "the whole system prompt; or minimal, current, demo or values")
    .option("--schema <json>", "a JSON Schema, or its file, that every answer must fit")
    .option("--extract-schema <json>", "a JSON Schema, or its file, in which a second call records each answer")
    .option("--variants <n>", "replace each persona with up to 20 model-written variants", wholeNumber)
    .option("--no-synthesis", "do not summarise; a branching instrument then ends at its first fork")
    .option("--synthesis-model <model>", "default: the panel's")
    .option("--synthesis-prompt <text>", "replaces the analyst's instruction")
    .option("--synthesis-temperature <t>", "default: the panel's", anyNumber)
    .option("--strict", "exit with 3 if any answer fails")
    .option(
      "--failure-threshold <share>",
      "exit with 2 if a larger share of the answers fails",
      anyNumber,
      FAILURE_THRESHOLD,
    )
    .option("--seed <n>", "fixes the order of options", wholeNumber)
    .option("--resume <id>", "go on with a saved result, and pay only for what it lacks")
    // Every run is saved.
    .addOption(new Option("--save").hideHelp());
  withSpendingOptions(command).action(async () => {
    const { panelRun } = await import("../synthpanel/panel-run.ts");
    const { messageOutputFor } = await import("../synthpanel/output.ts");
    await panelRun(messageOutputFor(command), command.optsWithGlobals());
  });
}
