import { dirname, extname, join, relative, sep } from "node:path";
import { InputError } from "@sondage/core";
import type { CatalogOptions } from "@sondage/llm";
import { describeKind, previewCalls, readStudy } from "@sondage/study";
import { readTable, replaceFile } from "@sondage/tables";
import { type Context, Hono } from "hono";
import { checkStudy } from "../check.ts";
import { promptOf } from "../prompt.ts";
import { editSchema, MAX_STUDY_BYTES, readStudyFile, studySaver } from "../study-files.ts";
import { freePath, type Workspace } from "../workspace.ts";
import { atMost, body, parameter, studyNames } from "./request.ts";

const MAX_UPLOAD_BYTES = 200 * 2 ** 20;
const DATA = "csv tsv txt xlsx sav zsav dta parquet json jsonl yaml yml png jpg jpeg webp gif".split(" ");

const isData = (name: string): boolean => DATA.includes(extname(name).slice(1).toLowerCase());

/** One study file: its text, its faults, what it would ask, and the files beside it. */
export function studyRoutes(workspace: Workspace, catalog: CatalogOptions): Hono {
  const { root } = workspace;
  const pathIn = (c: Context): string => workspace.path(parameter(c, "study"));
  const save = studySaver();
  return new Hono()
    .get("/", async (c) => c.json(await readStudyFile(pathIn(c))))
    .put("/", atMost(MAX_STUDY_BYTES, "Keep its personas in a table, and name that file."), async (c) => {
      return c.json({ version: await save(pathIn(c), await body(c, editSchema)) });
    })
    .get("/kind", async (c) => c.json(await describeKind(parameter(c, "kind"))))
    .get("/check", async (c) => c.json(await checkStudy(workspace, studyNames(c))))
    .get("/prompts", async (c) => {
      const study = await readStudy(pathIn(c), { root });
      const calls = await previewCalls(study, { id: c.req.query("id"), words: c.req.query("words") }, catalog);
      return c.json(calls.map(({ request }) => promptOf(request)));
    })
    .get("/columns", async (c) => {
      const path = workspace.path(join(dirname(parameter(c, "study")), parameter(c, "file")));
      return c.json((await readTable(path)).columns.map(({ name }) => name));
    })
    .get("/files", async (c) => {
      const path = pathIn(c);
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
