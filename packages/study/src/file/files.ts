import { existsSync, lstatSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { InputError, type Table } from "@sondage/core";
import { type ReadOptions, readTable, readText } from "@sondage/tables";
import { parseSource, type SourceDocument } from "./document.ts";

/** The files that a study names, relative to the file that names them. Kinds read nothing except through this. */
export interface Files {
  /** The path to open. Under a `root`, one that leads outside it is refused. */
  path(name: string): string;
  table(name: string, options?: ReadOptions): Promise<Table>;
  /** A YAML or JSON file. */
  document(name: string): Promise<SourceDocument>;
  /** The files that the named file names in its turn. */
  beside(name: string): Files;
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

/** The real path, through any links, of a file that may not exist yet. */
function realPath(path: string): string {
  if (existsSync(path) || dirname(path) === path) return realpathSync(path);
  const real = join(realPath(dirname(path)), basename(path));
  // Writing to such a link would make its target, wherever that is.
  if (isLink(real)) throw new InputError(`${path} is a link that leads nowhere. Remove it, or name another path.`);
  return real;
}

/** Refuses a path that leads outside `root`, also by way of a link, or to a hidden file such as `.env`. */
export function confine(root: string, path: string, name = path): string {
  const inside = !path.includes("\0") && relative(realPath(resolve(root)), realPath(resolve(path)));
  if (inside === false || inside.split(sep)[0] === ".." || isAbsolute(inside)) {
    throw new InputError(`${name} is outside the workspace. Copy the file into it, and name it by a relative path.`);
  }
  if (inside.split(sep).some((part) => part.startsWith("."))) {
    throw new InputError(`${name} is hidden, and hidden files may hold keys. Give it a name with no leading dot.`);
  }
  return path;
}

export function filesIn(folder: string, root?: string): Files {
  const path = (name: string): string => {
    const joined = isAbsolute(name) ? name : join(folder, name);
    return root === undefined ? joined : confine(root, joined, name);
  };
  return {
    path,
    async table(name, options) {
      const table = await readTable(path(name), options);
      // Reports name their sources and are passed on, so they must not say where the workspace is.
      return root === undefined ? table : { ...table, source: relative(root, path(name)) };
    },
    document: async (name) => parseSource(await readText(path(name)), path(name)),
    beside: (name) => filesIn(dirname(path(name)), root),
  };
}
