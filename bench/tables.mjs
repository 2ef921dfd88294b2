// CPU time and peak memory to write and read each format: 12 columns, 10 of them text. Run `pnpm build:js` first.
// Usage: node bench/tables.mjs [ROWS]. bench/conjoint.mjs compares reading and analysing a CSV file with R.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { randomFor, range } from "../packages/core/dist/index.js";
import { readTable, writeTable } from "../packages/tables/dist/index.js";

const attributes = range(10).map((index) => `attribute_${index}`);
const LEVELS = ["No formal training", "Two-year college", "Mexico", "Has a contract, signed", "1-2 years"];

function* choices(count) {
  const random = randomFor(["bench"]);
  for (let index = 0; index < count; index++) {
    const row = { respondent: Math.floor(index / 10), chosen: Number(random() < 0.5) };
    for (const attribute of attributes) row[attribute] = LEVELS[Math.floor(random() * LEVELS.length)];
    yield row;
  }
}

const jobs = {
  write: (file, count) => writeTable(file, choices(Number(count))),
  read: (file) => readTable(file),
};

/** Each job has a process of its own, so that its CPU time and peak memory are its own. */
const measure = (...job) => JSON.parse(execFileSync(process.execPath, [fileURLToPath(import.meta.url), ...job]));

function compare(count) {
  const folder = mkdtempSync(join(tmpdir(), "bench-"));
  const results = ["csv", "jsonl", "sav", "parquet", "xlsx"].map((format) => {
    const [file, rows] = [join(folder, `choices.${format}`), format === "xlsx" ? count / 10 : count];
    const [write, read] = [measure("write", file, rows), measure("read", file)];
    const file_mb = Math.round(statSync(file).size / 2 ** 20);
    return { format, rows, file_mb, write_s: write.s, write_mb: write.mb, read_s: read.s, read_mb: read.mb };
  });
  console.table(results);
  rmSync(folder, { recursive: true });
}

const [first = 1_000_000, ...rest] = process.argv.slice(2);
if (first in jobs) {
  await jobs[first](...rest);
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  console.log(JSON.stringify({ s: +((userCPUTime + systemCPUTime) / 1e6).toFixed(2), mb: Math.round(maxRSS / 1024) }));
} else compare(Number(first));
