import type { Command } from "commander";
import { wholeNumber } from "../options.ts";
import { synthpanelCommand } from "../synthpanel/globals.ts";
import { packAction } from "../synthpanel/pack-action.ts";

const withNaming = (command: Command): Command =>
  command.option("--name <name>", "the pack's title").option("--id <id>", "default: pack- and eight hex digits");

export function pack(program: Command): void {
  const group = synthpanelCommand(program, "pack").description("list, store and write packs of personas");
  group
    .command("list")
    .description("list the bundled packs and your own")
    .action(packAction((packs, output) => packs.listPersonas(output)));
  group
    .command("show <id>")
    .description("print a pack")
    .action(packAction((packs, output, { args }) => packs.showPersonas(output, args[0]!)));
  withNaming(group.command("import <file>"))
    .description("store a YAML file of personas as a pack")
    .action(packAction((packs, output, command) => packs.importPersonas(output, command.args[0]!, command.opts())));
  group
    .command("export <id>")
    .description("write a pack as YAML")
    .option("-o, --output <file>", "default: standard output")
    .action(
      packAction((packs, output, command) => packs.showPersonas(output, command.args[0]!, command.opts().output)),
    );
  withNaming(group.command("generate"))
    .description("have a model write personas, and store them as a pack")
    .requiredOption("--product <text>", "what they will be asked about")
    .requiredOption("--audience <text>", "who they are")
    .option("--count <n>", "how many, up to 50", wholeNumber, 5)
    .action(packAction((packs, output, command) => packs.generatePersonas(output, command.optsWithGlobals())));
}
