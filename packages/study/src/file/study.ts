import { basename, dirname, extname, join } from "node:path";
import { InputError } from "@sondage/core";
import type { CommonSpec, Kind } from "../kind.ts";
import { DEFAULT_KIND, loadKind } from "../kinds/index.ts";
import { checkSource, locate, type SourceDocument } from "./document.ts";
import { type Files, filesIn } from "./files.ts";

/** A study whose file has passed its schema. The files that it names have not been read yet. */
export interface Study {
  kindName: string;
  kind: Kind;
  spec: CommonSpec;
  title: string;
  source: SourceDocument;
  files: Files;
}

export interface StudyOptions {
  /** No path in the study may lead outside this folder. Set it for a study that comes from a client. */
  root?: string;
  /** Replaces the file's `model`, `models` and `blend`. */
  model?: string;
  /** Replaces the file's `seed`. */
  seed?: number;
}

const stem = (path: string): string => basename(path, extname(path));

/** `study.yaml` runs in `study.run`, beside it. */
export function defaultRunFolder(path: string): string {
  return join(dirname(path), `${stem(path)}.run`);
}

/** Reads and checks a study file. */
export async function readStudy(path: string, options: StudyOptions = {}): Promise<Study> {
  return studyFrom(await filesIn(".", options.root).document(path), options);
}

/** Checks a study from `parseSource` or `sourceOf`. Its paths are relative to the folder of the source's name. */
export async function studyFrom(source: SourceDocument, options: StudyOptions = {}): Promise<Study> {
  const { value, name } = source;
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw new InputError(`${name} is not a study file: it should hold keys and values. "sondage init" writes one.`);
  }
  const kindName = String(("kind" in value && value.kind) || DEFAULT_KIND);
  const kind = await locate(source, () => loadKind(kindName));
  const written = checkSource(kind.schema, { ...source, value: overridden(value, options) });
  const spec = options.model === undefined ? written : (kind.withoutModels?.(written) ?? written);
  return { kindName, kind, spec, title: spec.title ?? stem(name), source, files: filesIn(dirname(name), options.root) };
}

function overridden(value: object, { model, seed }: StudyOptions): object {
  const kept = Object.entries(value).filter(([key]) => model === undefined || (key !== "models" && key !== "blend"));
  return { ...Object.fromEntries(kept), ...(model !== undefined && { model }), ...(seed !== undefined && { seed }) };
}
