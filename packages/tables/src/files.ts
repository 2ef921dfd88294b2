import { randomUUID } from "node:crypto";
import { mkdir, open, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { InputError } from "@sondage/core";
import { checkBytes } from "./limits.ts";

const NOT_A_FOLDER = "a part of its path is a file, not a folder";
const NO_PERMISSION = "permission is denied, or another program has it open";
const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file. Check its name and folder",
  EISDIR: "it is a folder. Name a file",
  ENOTDIR: NOT_A_FOLDER,
  EEXIST: NOT_A_FOLDER,
  EACCES: NO_PERMISSION,
  EPERM: NO_PERMISSION,
  EBUSY: "another program has it open. Close it there",
  EROFS: "the disk is read-only",
  ENOSPC: "the disk is full",
  ENAMETOOLONG: "its name is too long",
};

function explained(error: unknown, action: string): unknown {
  const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ""];
  return cause ? new InputError(`Cannot ${action}: ${cause}.`, { cause: error }) : error;
}

/** A file's bytes. One that is absent, unreadable or too large is the user's error. */
export async function readBytes(path: string): Promise<Buffer> {
  try {
    checkBytes(path, (await stat(path)).size);
    return await readFile(path);
  } catch (error) {
    throw explained(error, `read ${path}`);
  }
}

type Chunk = string | Uint8Array;

/** Writes a file whole or not at all: a crash or an error leaves the old one in place. Creates its folder. */
export async function replaceFile(
  path: string,
  content: Chunk | Iterable<Chunk> | AsyncIterable<Chunk>,
): Promise<void> {
  const draft = join(dirname(path), `.${basename(path).slice(0, 50)}.${randomUUID()}.tmp`);
  try {
    await mkdir(dirname(path), { recursive: true });
    const file = await open(draft, "wx");
    try {
      await writeFile(file, content);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw explained(error, `write ${path}`);
  }
}
