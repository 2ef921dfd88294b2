import type { Command } from "commander";

export function demo(program: Command): void {
  program
    .command("demo")
    .description("run a bundled study offline, on the simulated demo model")
    .argument("[kind]", "survey, conjoint, maxdiff, materials or focus-group", "survey")
    .option("--out <dir>", "the run folder (default: demo-KIND.run)")
    .action(async (kind: string, flags: { out?: string }, command: Command) => {
      const { runDemo } = await import("@sondage/study");
      const { printRun, watchRun } = await import("../running.ts");
      const output = (await import("../output.ts")).outputFor(command);
      const out = flags.out ?? `demo-${kind}.run`;
      printRun(output, await watchRun(output, { out }, (options) => runDemo(kind, options)));
    });
}
