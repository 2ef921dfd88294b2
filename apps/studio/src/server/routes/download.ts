import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { checked } from "@sondage/core";
import { archiveRun, exportRun, methodsOf, withRun, writeReport } from "@sondage/study";
import { replaceFile } from "@sondage/tables";
import type { Handler } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import type { Readings } from "../readings.ts";
import type { Workspace } from "../workspace.ts";
import { parameter } from "./request.ts";

const downloadSchema = z.union([
  z.object({ what: z.enum(["report", "methods"]), format: z.enum(["html", "md"]) }),
  z.object({ what: z.literal("summary"), format: z.literal("json") }),
  z.object({ what: z.literal("replication"), format: z.literal("zip"), confirmed: z.stringbool().optional() }),
  z.object({
    what: z.enum(["table", "wide"]),
    table: z.string().regex(/^\w+$/),
    format: z.enum(["csv", "xlsx", "sav", "parquet", "json", "codebook.csv"]),
  }),
]);

function askFirst(data: string[]): never {
  throw new HTTPException(428, { message: data.map((line) => `${line}.`).join("\n") });
}

async function write(
  run: string,
  wanted: z.infer<typeof downloadSchema>,
  out: string,
  readings: Readings,
): Promise<unknown> {
  const analysis = () => withRun(run, (saved) => readings.analysis(saved));
  switch (wanted.what) {
    case "report":
      return writeReport(out, (await analysis()).report);
    case "methods":
      return writeReport(out, (await withRun(run, (saved) => methodsOf(saved, readings.analysis(saved)))).report);
    case "summary":
      return replaceFile(out, JSON.stringify((await analysis()).summary, null, 2));
    case "replication":
      return archiveRun(run, { out, confirm: (data) => wanted.confirmed || askFirst(data) });
    default:
      // A codebook is written beside its table.
      return exportRun(run, {
        table: wanted.table,
        wide: wanted.what === "wide",
        out: out.replace(/\.codebook\.csv$/, ".csv"),
      });
  }
}

/** Sends one of a run's exports. A simulated run says so in the file's name, as well as inside it. */
export const download =
  (workspace: Workspace, readings: Readings): Handler =>
  async (c) => {
    const run = workspace.path(parameter(c, "run"));
    const wanted = checked(downloadSchema, c.req.query(), "The request");
    const { simulated } = await withRun(run, ({ ending }) => ending);
    const stem = "table" in wanted ? wanted.table : wanted.what;
    const name = `${stem}${wanted.what === "wide" ? "-wide" : ""}${simulated ? "-simulated" : ""}.${wanted.format}`;
    const folder = await mkdtemp(join(tmpdir(), "sondage-"));
    try {
      await write(run, wanted, join(folder, name), readings);
      return c.body(new Uint8Array(await readFile(join(folder, name))), 200, {
        "content-type": "application/octet-stream",
        "content-disposition": `attachment; filename=${name}`,
      });
    } finally {
      await rm(folder, { recursive: true });
    }
  };
