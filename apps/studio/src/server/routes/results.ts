import { relative } from "node:path";
import { checked, InputError } from "@sondage/core";
import { blocksToHtml, reportBodyHtml, sourceNotice, sourceOfRun } from "@sondage/report";
import { callsBehind, compareRuns, marksOf, type SavedRun, withRun } from "@sondage/study";
import { type Context, Hono } from "hono";
import { z } from "zod";
import { cellText } from "../answers.ts";
import { type Prompt, promptOf } from "../prompt.ts";
import type { Readings } from "../readings.ts";
import { subgroupBlocks, subgroupsIn } from "../subgroups.ts";
import type { Workspace } from "../workspace.ts";
import { download } from "./download.ts";
import { parameter } from "./request.ts";

export interface RunView {
  title: string;
  label: string;
  models: string[];
  /** Says who gave the answers. */
  notice: string | null;
  /** Changes whenever the results do. */
  ended_at: string;
  tables: string[];
  /** The main table also comes with one row for each respondent. */
  wide: boolean;
  /** Personas answer items, so estimates can be split by their attributes. */
  splits: boolean;
}

export interface ReportView {
  html: string;
  subgroups: Record<string, string[]>;
}

export interface AnswerDetail {
  fields: { name: string; value: string }[];
  exchanges: { time: string; prompt: Prompt; reply: string }[];
}

const place = z.coerce.number().int().min(0);
const answersSchema = z.object({ search: z.string().default(""), page: place.default(0) });

/** Reading saved runs. Nothing here calls a model or changes a file. */
export function resultRoutes(workspace: Workspace, readings: Readings): Hono {
  const pathIn = (c: Context): string => workspace.path(parameter(c, "run"));
  const reading = (view: (run: SavedRun, c: Context) => object) => async (c: Context) =>
    c.json(await withRun(pathIn(c), (run) => view(run, c)));

  return new Hono()
    .get(
      "/",
      reading((run): RunView => {
        const { kind, study, pins, ending } = run;
        const tables = kind.tables(study.plan);
        return {
          title: study.title,
          label: kind.label,
          models: pins.models,
          notice: sourceNotice[sourceOfRun(marksOf(run))],
          ended_at: ending.ended_at,
          tables: Object.keys(tables),
          wide: kind.wide !== undefined,
          splits: tables.responses?.includes("item_id") ?? false,
        };
      }),
    )
    .get(
      "/report",
      reading((run): ReportView => {
        const { report, summary } = readings.analysis(run);
        return { html: reportBodyHtml(report), subgroups: subgroupsIn(summary.estimates) };
      }),
    )
    .get(
      "/subgroups",
      reading((run, c) => {
        const wordings = new Map(run.kind.wordings?.(run.study.plan).map(({ id, text }) => [id, text]));
        const { estimates } = readings.analysis(run).summary;
        return {
          html: blocksToHtml(subgroupBlocks(estimates, parameter(c, "by"), c.req.queries("level") ?? [], wordings)),
        };
      }),
    )
    .get(
      "/answers",
      reading((run, c) => {
        const filters = Object.entries(c.req.query()).flatMap(([key, level]) =>
          key.startsWith("is.") ? [[key.slice(3), level]] : [],
        );
        const query = checked(answersSchema, c.req.query(), "The request");
        return readings.answers(run, parameter(c, "table")).page({ ...query, filters: Object.fromEntries(filters) });
      }),
    )
    .get(
      "/answer",
      reading((run, c): AnswerDetail => {
        const table = parameter(c, "table");
        const row = readings.answers(run, table).rows[checked(place, c.req.query("index"), "The row")];
        if (!row) throw new InputError("The table has no such row.");
        const fields = run.kind.tables(run.study.plan)[table]!.map((name) => ({ name, value: cellText(row[name]) }));
        return {
          fields: fields.filter(({ value }) => value !== ""),
          exchanges: callsBehind(run, row).map(({ request, reply, time }) => ({
            time,
            prompt: promptOf(request),
            reply: reply.text,
          })),
        };
      }),
    )
    .get("/comparison", async (c) => {
      // The report calls each run by the path that it is given.
      const runs = (c.req.queries("run") ?? []).map((name) => relative(".", workspace.path(name)) || ".");
      return c.json({ html: reportBodyHtml((await compareRuns(runs)).report) });
    })
    .get("/download", download(workspace, readings));
}
