import type { Command } from "commander";

interface Flags {
  out?: string;
  yes?: boolean;
  check?: boolean;
}

async function check(folder: string, command: Command): Promise<void> {
  const { counted } = await import("@sondage/core");
  const result = await (await import("@sondage/study")).verifyArchive(folder);
  const { reproduced, files, estimates, altered, differing } = result;
  const text = reproduced
    ? `All ${files} files match their checksums, and the stored replies give the same rows and ${counted(estimates!, "estimate")} again.`
    : altered.length > 0
      ? `Missing or altered since the bundle was made: ${altered.join(", ")}.`
      : `The files are intact, but this version of Sondage computes a different ${differing.join(" and ")}. README.txt names the version and any plugins to use.`;
  (await import("../output.ts")).outputFor(command).result(result, text);
  process.exitCode = reproduced ? 0 : 2;
}

async function write(path: string, flags: Flags, command: Command): Promise<void> {
  const { resolve } = await import("node:path");
  const { archiveRun, findRunFolder } = await import("@sondage/study");
  const { askYesOrNo } = await import("../ask.ts");
  const output = (await import("../output.ts")).outputFor(command);
  const listing = (data: string[]) => data.map((line) => `- ${line}.\n`).join("");
  const archive = await archiveRun(path, {
    out: flags.out ?? `${resolve(findRunFolder(path)).replace(/\.run$/, "")}-replication.zip`,
    confirm: (data) =>
      flags.yes || askYesOrNo(`The bundle would hold respondent-level data:\n${listing(data)}Include it?`),
  });
  const held =
    archive.human_data.length > 0
      ? `respondent-level data:\n${listing(archive.human_data)}`
      : "no respondent-level data.";
  output.result(archive, `Wrote ${archive.path}, and checked that it reproduces offline. It holds ${held.trimEnd()}`);
}

export function archive(program: Command): void {
  program
    .command("archive")
    .description("write a replication bundle that reproduces a run offline, or check one")
    .argument("<run>", "a run folder; with --check, an unzipped bundle")
    .option("--out <path>", "a .zip file or a new folder (default: NAME-replication.zip beside the run)")
    .option("-y, --yes", "confirm that the bundle may hold the respondent-level data that it lists")
    .option("--check", "verify a bundle's checksums, and compute its numbers again")
    .action((path: string, flags: Flags, command: Command) =>
      flags.check ? check(path, command) : write(path, flags, command),
    );
}
