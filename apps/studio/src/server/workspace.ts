import { existsSync, realpathSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { extname, join, relative, resolve, sep } from "node:path";
import { isInputError } from "@sondage/core";
import { confine, isRunFolder } from "@sondage/study";

const MAX_DEPTH = 3;
const MAX_FOLDERS = 2000;

/** The folder that the studio works in. The page knows every file by its name within it, written with slashes. */
export class Workspace {
  readonly root: string;

  constructor(folder: string) {
    this.root = realpathSync(folder);
  }

  /** @throws InputError for a name that leads outside, or to a hidden file. */
  path(name: string): string {
    return confine(this.root, resolve(this.root, name), name);
  }

  name(path: string): string {
    return relative(this.root, path).replaceAll(sep, "/");
  }

  /** A message with its paths as the page knows them. */
  shorten(message: string): string {
    return message.replaceAll(this.root + sep, "");
  }

  explain(error: unknown): string {
    const { message } = error as Error;
    if (isInputError(error)) return this.shorten(message);
    console.error(error);
    return `Sondage met a fault of its own (${this.shorten(message)}). Any reply that was paid for is saved.`;
  }

  /** The files under a folder, nearest first. Links and run folders are not entered. */
  async files(top = this.root): Promise<string[]> {
    const found: string[] = [];
    const queue = [{ folder: top, depth: 0 }];
    for (const { folder, depth } of queue) {
      for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
        const path = join(folder, entry.name);
        if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
        if (entry.isFile()) found.push(path);
        const room = depth < MAX_DEPTH && queue.length < MAX_FOLDERS;
        if (entry.isDirectory() && room && !isRunFolder(path)) queue.push({ folder: path, depth: depth + 1 });
      }
    }
    return found;
  }
}

/** A path in a folder that is not taken yet: `people.csv`, or else `people-2.csv`. */
export function freePath(folder: string, name: string): string {
  const plain = name.replace(/[^\p{L}\p{N}.]+/gu, "-").replace(/^[.-]+/, "") || "study";
  const extension = extname(plain);
  const stem = plain.slice(0, plain.length - extension.length).slice(0, 60);
  for (let number = 1; ; number++) {
    const path = join(folder, `${stem}${number > 1 ? `-${number}` : ""}${extension}`);
    if (!existsSync(path)) return path;
  }
}
