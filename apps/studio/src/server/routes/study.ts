import { dirname, extname, join, relative, sep } from "node:path";
import { InputError } from "@sondage/core";
import type { CatalogOptions } from "@sondage/llm";
import { blocksToHtml, compositionChart } from "@sondage/report";
import { describeKind, type Inspection, inspectStudy, previewCalls, readStudy } from "@sondage/study";
import { readTable, replaceFile } from "@sondage/tables";
import { Hono } from "hono";
import { promptOf } from "../prompt.ts";
import { editSchema, MAX_STUDY_BYTES, readStudyFile, studySaver } from "../study-files.ts";
import { freePath, type Workspace } from "../workspace.ts";
import { atMost, body, parameter } from "./request.ts";

const MAX_UPLOAD_BYTES = 200 * 2 ** 20;
const DATA = "csv tsv txt xlsx sav zsav dta parquet json jsonl yaml yml png jpg jpeg webp gif".split(" ");
const SAMPLE_PERSONAS = 12;

const isData = (name: string): boolean => DATA.includes(extname(name).slice(1).toLowerCase());

export interface Problem {
  path: (string | number)[];
  message: string;
  line?: number;
}

export interface Check {
  /** Of the file that was checked. */
  version: string;
  problems: Problem[];
  panel?: { description: string; chart: string; personas: string[]; attributes: string[]; warnings: string[] };
}

function panelView({ origin, composition, personas, warnings }: NonNullable<Inspection["panel"]>): Check["panel"] {
  const sample = personas.slice(0, SAMPLE_PERSONAS);
  return {
    description: origin.description,
    chart: composition.rows.length > 0 ? blocksToHtml([compositionChart(composition)]) : "",
    personas: sample.map(({ text }) => text),
    attributes: [...new Set(sample.flatMap(({ attributes }) => Object.keys(attributes)))],
    warnings,
  };
}

/** One study file: its text, its faults, what it would ask, and the files beside it. */
export function studyRoutes(workspace: Workspace, catalog: CatalogOptions): Hono {
  const { root } = workspace;
  const save = studySaver();
  return new Hono()
    .get("/", async (c) => c.json(await readStudyFile(workspace.path(parameter(c, "study")))))
    .put("/", atMost(MAX_STUDY_BYTES, "Keep its personas in a table, and name that file."), async (c) => {
      return c.json({ version: await save(workspace.path(parameter(c, "study")), await body(c, editSchema)) });
    })
    .get("/kind", async (c) => c.json(await describeKind(parameter(c, "kind"))))
    .get("/check", async (c) => {
      const path = workspace.path(parameter(c, "study"));
      const { version } = await readStudyFile(path);
      const { problems, panel } = await inspectStudy(path, { root });
      return c.json({
        version,
        problems: problems.map((each) => ({ ...each, message: workspace.shorten(each.message) })),
        panel: panel && panelView(panel),
      });
    })
    .get("/prompts", async (c) => {
      const study = await readStudy(workspace.path(parameter(c, "study")), { root });
      const calls = await previewCalls(study, { id: c.req.query("id"), words: c.req.query("words") }, catalog);
      return c.json(calls.map(({ request }) => promptOf(request)));
    })
    .get("/columns", async (c) => {
      const path = workspace.path(join(dirname(parameter(c, "study")), parameter(c, "file")));
      return c.json((await readTable(path)).columns.map(({ name }) => name));
    })
    .get("/files", async (c) => {
      const path = workspace.path(parameter(c, "study"));
      const files = await workspace.files(dirname(path));
      const others = files.filter((file) => file !== path && isData(file));
      return c.json(others.map((file) => relative(dirname(path), file).replaceAll(sep, "/")));
    })
    .post("/files", atMost(MAX_UPLOAD_BYTES, "Copy it into the study's folder, and type its name."), async (c) => {
      const folder = workspace.path(dirname(parameter(c, "study")));
      const content = new Uint8Array(await c.req.arrayBuffer());
      const path = freePath(folder, parameter(c, "name"));
      if (!isData(path)) throw new InputError(`Choose a file that ends in .${DATA.join(", .")}.`);
      await replaceFile(path, content);
      return c.json({ name: relative(folder, path) });
    });
}
