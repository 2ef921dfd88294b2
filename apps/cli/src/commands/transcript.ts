import { resolve } from "node:path";
import type { Command } from "commander";
import { repeated, type SpendingOptions, withSpendingOptions } from "../options.ts";

interface Flags extends SpendingOptions {
  speaker?: string;
  text?: string;
  group?: string;
  moderator?: string[];
  full?: boolean;
  out?: string;
  report?: string;
  model?: string;
  topic?: string;
  run?: string;
}

export function transcript(program: Command): void {
  const command = program
    .command("transcript")
    .description("analyse or export a discussion: who spoke, how evenly, in what words and on what themes")
    .argument("<file>", "a table, 'Speaker: text' lines, WebVTT or SRT; or a focus group's run folder")
    .option("--speaker <column>", "a table's column of speakers (default: speaker)")
    .option("--text <column>", "a table's column of speech (default: text)")
    .option("--group <column>", "a table's column that tells groups apart (default: group)")
    .option("--moderator <name>", "who moderates; may be repeated", repeated)
    .option("--full", "print every turn as well")
    .option("--out <file>", "export the turns: .csv or .xlsx; .md or .json, with the analysis")
    .option("--report <file>", "write the report as .html, .md or .txt")
    .option("--model <model>", "also find themes, with this model; without it nothing is sent anywhere")
    .option("--topic <text>", "what the discussion was about, for the themes")
    .option("--run <dir>", "where to keep the themes' run (default: FILE-themes.run)");
  withSpendingOptions(command).action(async (file: string, flags: Flags) => {
    const { folderBeside, isRunFolder, reviewTranscript, studyFromFlags, writeReport } = await import("@sondage/study");
    const output = (await import("../output.ts")).outputFor(command);
    const { speaker, text, group, moderator: moderators, model, topic, out } = flags;
    const source = { file, speaker, text, group, moderators };
    if (flags.report && resolve(flags.report) === resolve(file))
      command.error("error: --report names the transcript itself");
    const folder = flags.run ?? folderBeside(file, "themes");
    if (model !== undefined) {
      if (isRunFolder(file)) command.error("error: --model needs a transcript file, such as the run's turns.csv");
      const { runOrForecast } = await import("../running.ts");
      const study = await studyFromFlags(file, { kind: "transcript", ...source, model, topic });
      await runOrForecast(output, study, { ...flags, out: folder });
      if (flags.dryRun) return;
    }
    const { result, report } = await reviewTranscript(model === undefined ? { ...source, out } : { file: folder, out });
    if (flags.report) await writeReport(flags.report, report);
    if (model === undefined) output.result(result, report, { brief: !flags.full });
    for (const path of [out, flags.report].filter(Boolean)) output.notice(`Wrote ${path}.`);
  });
}
