import { createReadStream, existsSync } from "node:fs";
import { cp, readdir, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { counted, InputError } from "@sondage/core";
import { type Report, sourceNotice, toMarkdown } from "@sondage/report";
import { replaceFile } from "@sondage/tables";
import { journalPath } from "../run/folder.ts";
import { methodsOf, writeOutputs } from "../run/outputs.ts";
import { humanData } from "../run/provenance.ts";
import { readDocument } from "../run/record.ts";
import { type SavedRun, withRun } from "../run/saved.ts";
import { inScratch } from "../scratch.ts";
import { storedChats } from "./chat-log.ts";
import { CHECKSUMS, replay, writeChecksums } from "./verify.ts";

/** A plain zip file cannot address more. */
const MAX_ZIP_BYTES = 2 ** 32 - 1;

export interface ArchiveOptions {
  /** A `.zip` file, or else a folder. It must not exist yet. */
  out: string;
  /** Asked when the bundle would hold respondent-level data, each kind in a line. Without a yes, nothing is written. */
  confirm?: (data: string[]) => boolean | Promise<boolean>;
}

export interface Archive {
  path: string;
  files: string[];
  /** The respondent-level data in it. */
  human_data: string[];
  warnings: string[];
}

function humanDataIn({ kind, study, journal }: SavedRun): string[] {
  const chats = storedChats(journal).length;
  return [
    ...humanData(kind, study, readDocument(journal, "provenance")).map(({ description }) => description),
    ...(chats > 0 ? [`${counted(chats, "message")} that you typed in chats`] : []),
  ];
}

function readme(run: SavedRun, report: Report, data: string[]): string {
  const { version, plugins } = readDocument(run.journal, "provenance")!;
  return `Replication bundle: ${report.title}

${sourceNotice[report.source]}

run.sqlite     The journal: the resolved study, and every request and reply. It holds no key.
report.html    The report. summary.json has its numbers, and the CSV files the rows behind them.
methods.md     The methods statement.
${CHECKSUMS}     Checksums, which "sha256sum -c ${CHECKSUMS}" also reads.

To check the checksums and compute every number again from the stored replies, with no key, network or other file,
run this here. The run began under Sondage ${version}.

    sondage archive --check .${plugins.map((name) => ` --plugin ${name}`).join("")}
${plugins.length > 0 ? "\nThe plugins are not in this bundle. Ask its author for them.\n" : ""}
Respondent-level data in this bundle:
${(data.length > 0 ? data : ["None"]).map((line) => `- ${line}.`).join("\n")}
`;
}

/** Streams the files, so that a large journal never has to fit in memory. */
async function* zipped(folder: string, files: string[], out: string): AsyncGenerator<Uint8Array> {
  const { Zip, ZipDeflate } = await import("fflate");
  const ready: Uint8Array[] = [];
  let size = 0;
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    ready.push(chunk);
  });
  for (const name of files) {
    const entry = new ZipDeflate(`${basename(out).slice(0, -".zip".length)}/${name}`);
    zip.add(entry);
    for await (const chunk of createReadStream(join(folder, name), { highWaterMark: 2 ** 20 })) {
      size += chunk.length;
      if (size > MAX_ZIP_BYTES)
        throw new InputError("This run is over 4 GB, too large to zip. Name a folder with --out.");
      entry.push(chunk);
      yield* ready.splice(0);
    }
    entry.push(new Uint8Array(), true);
  }
  zip.end();
  yield* ready;
}

/** Writes a bundle from which anyone can compute a run's numbers again, offline. It is proved to do so first. */
export async function archiveRun(path: string, { out, confirm }: ArchiveOptions): Promise<Archive> {
  if (existsSync(out)) throw new InputError(`${out} already exists. Remove it, or name another place with --out.`);
  return inScratch(async (bundle) => {
    const folder = await withRun(path, (run) => {
      if (run.ending.batches.length > 0) {
        throw new InputError(
          `The run in ${run.folder} is waiting for a batch. Run it again to fetch the answers first.`,
        );
      }
      run.journal.copyTo(journalPath(bundle));
      return run.folder;
    });
    const { data, status } = await withRun(bundle, async (run) => {
      const data = humanDataIn(run);
      if (data.length > 0 && !(await confirm?.(data))) {
        const listed = data.map((line) => `- ${line}.\n`).join("");
        throw new InputError(
          `The bundle would hold respondent-level data:\n${listed}Nothing was written. If you may share all of it, confirm with --yes.`,
        );
      }
      const { summary, report } = await writeOutputs(run);
      await writeFile(join(bundle, "methods.md"), toMarkdown(methodsOf(run, { summary, report }).report));
      await writeFile(join(bundle, "README.txt"), readme(run, report, data));
      return { data, status: summary.status };
    });
    const { differing } = await replay(bundle);
    if (differing.length > 0) {
      throw new InputError(
        `The stored replies do not give this run's ${differing.join(" and ")} again, as when calls failed or a ` +
          `plugin is missing. Finish the run, or rebuild it with "sondage run ${folder} --offline", and archive it then.`,
      );
    }
    await writeChecksums(bundle);
    const files = (await readdir(bundle)).sort();
    if (/\.zip$/i.test(out)) await replaceFile(out, zipped(bundle, files, out));
    else await cp(bundle, out, { recursive: true });
    const warnings = status === "complete" ? [] : ["The run is incomplete, and the bundle's report says so."];
    return { path: out, files, human_data: data, warnings };
  });
}
