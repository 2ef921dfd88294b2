import type { Command } from "commander";

export function init(program: Command): void {
  program
    .command("init")
    .description("write a commented study file to start from")
    .argument("[template]", "which one; --list shows them", "survey")
    .option("--out <file>", "the study file to write", "study.yaml")
    .option("--list", "list the templates")
    .action(async (name: string, flags: { out: string; list?: boolean }, command: Command) => {
      const { templateNamed, templates, writeTemplate } = await import("@sondage/study");
      const output = (await import("../output.ts")).outputFor(command);
      if (flags.list) {
        const listed = [...templates].map(([name, { description }]) => ({ name, description }));
        const rows = listed.map(Object.values);
        return output.result({ templates: listed }, [{ type: "table", columns: ["Template", "What it is"], rows }]);
      }
      const files = await writeTemplate(templateNamed(name), flags.out);
      output.result({ files }, `Wrote ${files.join(" and ")}. Try it offline: sondage run ${flags.out}`);
    });
}
