import { type Command, Option } from "commander";
import { synthpanelCommand } from "../synthpanel/globals.ts";
import { packAction } from "../synthpanel/pack-action.ts";

export function instruments(program: Command): void {
  const group = synthpanelCommand(program, "instruments").description("list, store and draw interview guides");
  group
    .command("list")
    .description("list the bundled packs and your own")
    .action(packAction((packs, output) => packs.listInstruments(output)));
  group
    .command("show <name>")
    .description("print a pack")
    .action(packAction((packs, output, { args }) => packs.showInstrument(output, args[0]!)));
  group
    .command("install <source>")
    .description("check an instrument file, or copy a bundled pack, and store it as a pack")
    .option("--name <name>", "default: the name in the file, or else the file's")
    .action(
      packAction((packs, output, command) => packs.installInstrument(output, command.args[0]!, command.opts().name)),
    );
  group
    .command("graph <source>")
    .description("draw the routes of a pack, an instrument file or a study file")
    .addOption(new Option("--format <format>").choices(["text", "mermaid"]).default("text"))
    .action(
      packAction((packs, output, command) => packs.graphInstrument(output, command.args[0]!, command.opts().format)),
    );
}
