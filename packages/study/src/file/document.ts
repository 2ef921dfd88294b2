import { InputError, isInputError, type Problem, pathText, validate } from "@sondage/core";
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseDocument,
  visit,
} from "yaml";
import type { z } from "zod";
import { slipsIn } from "./slips.ts";

const MAX_CHARACTERS = 100_000_000;
const MAX_DEPTH = 60;
const MAX_PROBLEMS = 10;
/** Numbers to YAML, but codes to the person who typed them: `007`, `0x1F`, or an id too long to keep its digits. */
const CODE = /^([+-]?0\d+|0[xo]\w+|\d{16,})$/;

/** A YAML or JSON file, which knows the line of each value in it. */
export interface SourceDocument {
  name: string;
  value: unknown;
  /** The line of the value at a path, or of the nearest one above it. */
  lineOf(path: readonly PropertyKey[]): number | undefined;
  /** How the plain value at a path was typed, such as `1.50` or `true`. */
  typedAt(path: readonly PropertyKey[]): string | undefined;
}

export interface LocatedProblem extends Problem {
  line?: number;
}

/** Faults in a file, each with its place, so that an editor can show them beside their fields. */
export class FileError extends InputError {
  constructor(
    readonly file: string,
    readonly problems: LocatedProblem[],
  ) {
    const lines = problems.slice(0, MAX_PROBLEMS).map(({ line, path, message }) => {
      return `${file}${line ? `, line ${line}` : ""}${path.length > 0 ? ` (${pathText(path)})` : ""}: ${message}`;
    });
    if (problems.length > MAX_PROBLEMS) lines.push(`…and ${problems.length - MAX_PROBLEMS} more.`);
    super(lines.join("\n"));
  }
}

/** Parses YAML, and so JSON too. */
export function parseSource(text: string, name: string): SourceDocument {
  if (text.length > MAX_CHARACTERS) {
    throw new InputError(`${name} is over 100 MB. Keep its personas in a table, and name that file instead.`);
  }
  const lineCounter = new LineCounter();
  // Text pasted from a chat may keep its code fence. The lines keep their numbers.
  const yaml = text.replace(/\r(?!\n)/g, "\n").replace(/^```.*([\s\S]*\n)```\s*$/, "$1");
  const document = parseDocument(yaml, { lineCounter, stringKeys: true, merge: true, prettyErrors: false });
  const [error] = document.errors;
  const slips = slipsIn(document, yaml).map(({ at, message }) => ({
    path: [],
    line: lineCounter.linePos(at).line,
    message,
  }));
  // A slip can make two keys alike, and is then the better explanation.
  if (slips.length > 0 && (!error || error.code === "DUPLICATE_KEY")) throw new FileError(name, slips);
  if (error) {
    const remedy = /^ *\u00a0|^[ -]*\w*[:-]\u00a0/m.test(yaml)
      ? "The file has no-break spaces, as text from a web page often does. Replace them with ordinary ones."
      : "Check the indentation, and put quotes around text that holds a colon or starts with a bracket.";
    const message = `${error.message}. ${remedy}`;
    throw new FileError(name, [{ path: [], line: lineCounter.linePos(error.pos[0]).line, message }]);
  }
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === "number" && CODE.test(node.source ?? "")) node.value = node.source;
    },
  });
  return {
    name,
    value: plainValue(document, name),
    lineOf(path) {
      const start = follow(document, path).place?.range?.[0];
      return start === undefined ? undefined : lineCounter.linePos(start).line;
    },
    typedAt(path) {
      const { node } = follow(document, path);
      return isScalar(node) && typeof node.value !== "string" && node.source ? node.source : undefined;
    },
  };
}

function plainValue(document: Document, name: string): unknown {
  try {
    return document.toJS({ maxAliasCount: 10_000 });
  } catch (error) {
    throw new InputError(`${name}: ${(error as Error).message}. Put quotes around text that starts with * or &.`);
  }
}

/** The node at a path, if there is one, and the last key or list entry met on the way. */
function follow(document: Document, path: readonly PropertyKey[]): { node: unknown; place?: Node } {
  let node: unknown = document.contents;
  let place: Node | undefined;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === String(step)) : undefined;
    const next: unknown = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const marker = pair?.key ?? next;
    if (isNode(marker)) place = marker;
    node = isAlias(next) ? next.resolve(document) : next;
  }
  return { node, place };
}

/** A value made in code, standing in for a file. */
export function sourceOf(value: unknown, name: string): SourceDocument {
  return { name, value, lineOf: () => undefined, typedAt: () => undefined };
}

/** Also catches a YAML alias that stands inside its own anchor. */
function checkNesting(value: unknown, path: string[], source: SourceDocument): void {
  if (typeof value !== "object" || value === null) return;
  if (path.length >= MAX_DEPTH) {
    const message = `This is nested over ${MAX_DEPTH} levels deep. Flatten it, for example with one "all" or "any".`;
    throw new FileError(source.name, [{ path: [], line: source.lineOf(path), message }]);
  }
  for (const [key, inner] of Object.entries(value)) checkNesting(inner, [...path, key], source);
}

/** The checked value. Where the schema wants text, a number or `true` is read as it was typed. */
export function checkSource<T>(schema: z.ZodType<T>, source: SourceDocument): T {
  checkNesting(source.value, [], source);
  const value = structuredClone(source.value);
  for (;;) {
    const result = validate(schema, value);
    if ("value" in result) return result.value;
    const retyped = result.problems.filter(({ path, wantsText }) => wantsText && retype(value, path, source));
    if (retyped.length > 0) continue;
    throw new FileError(
      source.name,
      result.problems.map(({ path, message }) => ({ path, message, line: source.lineOf(path) })),
    );
  }
}

function retype(root: unknown, path: readonly PropertyKey[], source: SourceDocument): boolean {
  type Branch = Record<PropertyKey, unknown> | undefined;
  const parent = path.slice(0, -1).reduce((branch, step) => branch?.[step] as Branch, root as Branch);
  const key = path.at(-1);
  if (!parent || key === undefined || typeof parent[key] === "string") return false;
  const typed = source.typedAt(path) ?? (typeof parent[key] === "number" ? String(parent[key]) : undefined);
  if (typed !== undefined) parent[key] = typed;
  return typed !== undefined;
}

/** Runs a check of a file's content, and gives any `InputError` the file's name and the line of its path. */
export async function locate<T>(source: SourceDocument, check: () => T | Promise<T>): Promise<T> {
  try {
    return await check();
  } catch (error) {
    if (!isInputError(error) || error instanceof FileError) throw error;
    const path = [...(error.path ?? [])];
    throw new FileError(source.name, [{ path, line: source.lineOf(path), message: error.message }]);
  }
}

/** Core's `within` for work that reads files: a fault in another file keeps its own place. */
export async function under<T>(path: readonly PropertyKey[], check: () => T | Promise<T>): Promise<T> {
  try {
    return await check();
  } catch (error) {
    if (!isInputError(error) || error instanceof FileError) throw error;
    throw new InputError(error.message, { path: [...path, ...(error.path ?? [])], cause: error });
  }
}
