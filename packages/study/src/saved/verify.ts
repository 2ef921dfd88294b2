import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { isDeepStrictEqual } from "node:util";
import { InputError } from "@sondage/core";
import { readText } from "@sondage/tables";
import { journalPath } from "../run/folder.ts";
import { rerun } from "../run/run.ts";
import { withRun } from "../run/saved.ts";
import { inScratch } from "../scratch.ts";

export const CHECKSUMS = "SHA256SUMS";

async function checksum(path: string): Promise<string | null> {
  if (!existsSync(path)) return null;
  const hash = createHash("sha256");
  await pipeline(createReadStream(path), hash);
  return hash.digest("hex");
}

/** In the form that `sha256sum` reads. */
export async function writeChecksums(folder: string): Promise<void> {
  const lines = (await readdir(folder)).sort().map(async (name) => `${await checksum(join(folder, name))}  ${name}\n`);
  await writeFile(join(folder, CHECKSUMS), await Promise.all(lines));
}

/** A summary without what it says of the sitting that wrote it, such as a rate limit that was met. */
async function findingsIn(folder: string): Promise<{ estimates: unknown[] }> {
  return { ...JSON.parse(await readText(join(folder, "summary.json"))), warnings: null, stopped: null };
}

/** Runs a copy of a folder's journal offline, from the replies up, and names the outputs that come out otherwise. */
export function replay(folder: string): Promise<{ estimates: number; differing: string[] }> {
  return inScratch(async (copy) => {
    const tables = await withRun(folder, ({ journal, kind, study }) => {
      journal.copyTo(journalPath(copy));
      return Object.keys(kind.tables(study.plan)).map((table) => `${table}.csv`);
    });
    await rerun(copy, { mode: "offline", env: {} });
    const findings = await findingsIn(copy);
    const differing = isDeepStrictEqual(findings, await findingsIn(folder)) ? [] : ["summary.json"];
    for (const name of tables) {
      if ((await checksum(join(folder, name))) !== (await checksum(join(copy, name)))) differing.push(name);
    }
    return { estimates: findings.estimates.length, differing };
  });
}

export interface Verification {
  reproduced: boolean;
  files: number;
  /** How many were computed again; `null` if a file was altered, since nothing is then run. */
  estimates: number | null;
  /** Files that are missing, or do not match their checksum. */
  altered: string[];
  /** Outputs that the stored replies do not give again. */
  differing: string[];
}

/** Checks an unpacked bundle's files, and computes its numbers again. It changes nothing in the bundle. */
export async function verifyArchive(folder: string): Promise<Verification> {
  const list = join(folder, CHECKSUMS);
  if (!existsSync(list)) throw new InputError(`${folder} has no ${CHECKSUMS}. Unzip the bundle, and name its folder.`);
  const listed = [...(await readText(list)).matchAll(/^([\da-f]{64}) {2}([\w.-]+)\r?$/gm)];
  const sums = new Map(listed.map(([, sum, name]) => [name!, sum]));
  const names = new Set(["run.sqlite", "summary.json", "report.html", ...sums.keys()]);
  const altered: string[] = [];
  for (const name of names) if ((await checksum(join(folder, name))) !== sums.get(name)) altered.push(name);
  const { estimates, differing } = altered.length > 0 ? { estimates: null, differing: [] } : await replay(folder);
  return { reproduced: altered.length + differing.length === 0, files: names.size, estimates, altered, differing };
}
