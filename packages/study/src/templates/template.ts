import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "@sondage/core";
import { replaceFile } from "@sondage/tables";

/** A bundled study. */
export interface Template {
  /** One line, for lists. */
  description: string;
  /** The text of the study file. */
  study: string;
  /** The text of each file that it names. */
  files?: Record<string, string>;
}

/** Writes a template's study file at `path`, and its other files beside it. It never overwrites. */
export async function writeTemplate(template: Template, path: string): Promise<string[]> {
  const others = Object.entries(template.files ?? {}).map(([name, text]) => [join(dirname(path), name), text] as const);
  const files = new Map([[path, template.study], ...others]);
  const taken = [...files.keys()].find((each) => existsSync(each));
  if (taken) throw new InputError(`${taken} already exists. Move it, or name another place with --out.`);
  for (const [each, text] of files) await replaceFile(each, text);
  return [...files.keys()];
}
