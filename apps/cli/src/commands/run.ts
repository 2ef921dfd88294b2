import type { Command } from "commander";
import { type SpendingOptions, wholeNumber, withSpendingOptions } from "../options.ts";

interface Flags extends SpendingOptions {
  out?: string;
  model?: string;
  seed?: number;
}

export function run(program: Command): void {
  const command = program
    .command("run")
    .description("run a study, or resume it")
    .argument("<study>", "a study file; or a run folder, to run it again from its journal alone")
    .option("--out <dir>", "the run folder (default: STUDY.run beside the file)")
    .option("--model <model>", "provider:id, an alias or demo, in place of the file's")
    .option("--seed <n>", "in place of the file's", wholeNumber);
  withSpendingOptions(command).action(async (path: string, flags: Flags) => {
    const { defaultRunFolder, isRunFolder, readStudy, rerun } = await import("@sondage/study");
    const { printRerun, runOrForecast, watchRun } = await import("../running.ts");
    const output = (await import("../output.ts")).outputFor(command);
    if (!isRunFolder(path)) {
      const study = await readStudy(path, { model: flags.model, seed: flags.seed });
      return runOrForecast(output, study, { ...flags, out: flags.out ?? defaultRunFolder(path) });
    }
    if ([flags.out, flags.model, flags.seed, flags.dryRun].some((flag) => flag !== undefined)) {
      command.error("error: --out, --model, --seed and --dry-run need the study file, not its run folder");
    }
    const result = await watchRun(output, { ...flags, out: path }, (options) => rerun(path, options));
    await printRerun(output, result);
  });
}
