import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { type Column, columnBuilder, isInputError } from "@sondage/core";
import { damaged } from "../byte-reader.ts";
import { dateText } from "../dates.ts";
import { wantedColumns } from "../header.ts";
import type { Dataset } from "../labelled.ts";
import { checkBytes, checkShape } from "../limits.ts";
import type { ReadOptions } from "../options.ts";

interface Outline {
  names: string[];
  length: number;
  bytes: number;
}

function cellOf(value: unknown): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value instanceof Date) return dateText(value.getTime());
  if (typeof value !== "object" || value === null) return value;
  return JSON.stringify(value, (_, inner) => (typeof inner === "bigint" ? cellOf(inner) : inner));
}

function columnOf(name: string, chunks: Iterable<unknown>[], length: number): Column {
  const builder = columnBuilder(name);
  let row = 0;
  for (const chunk of chunks) for (const value of chunk) builder.set(row++, cellOf(value));
  if (row !== length) throw new Error(`Column ${name} has ${row} rows`);
  return builder.finish(length);
}

/** The worker's next message, unless it spends too long. Processor time, so that a busy machine refuses no sound file. */
async function reply<T>(worker: Worker, seconds: number): Promise<T> {
  const start = process.cpuUsage();
  const overdue = new AbortController();
  const watch = setInterval(() => process.cpuUsage(start).user > seconds * 1e6 && overdue.abort(), 50);
  try {
    return (await once(worker, "message", { signal: overdue.signal }))[0];
  } finally {
    clearInterval(watch);
  }
}

/** The decoder can loop or allocate without end on a damaged page, so it runs in a thread that can be stopped. */
export async function readParquet(bytes: Buffer, source: string, options: ReadOptions): Promise<Dataset> {
  const megabytes = bytes.length / 2 ** 20;
  const worker = new Worker(new URL("./parquet-worker.js", import.meta.url), {
    workerData: new Uint8Array(bytes).buffer,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: 256 + 32 * megabytes },
  });
  // An error that comes after the deadline has nobody waiting for it.
  worker.on("error", () => {});
  try {
    const { names, length, bytes: unpacked } = await reply<Outline>(worker, 1.5 + megabytes);
    const wanted = wantedColumns(names, options.columns, source).map((index) => names[index]!);
    checkShape(source, length, wanted.length);
    checkBytes(source, unpacked);
    const columns: Column[] = [];
    for (const name of wanted) {
      worker.postMessage(name);
      columns.push(columnOf(name, await reply(worker, 1.5 + megabytes + length / 200_000), length));
    }
    return { table: { length, columns, source } };
  } catch (error) {
    throw isInputError(error) ? error : damaged(source, "it cannot be read as Parquet", error);
  } finally {
    await worker.terminate();
  }
}
