import { createHash } from "node:crypto";
import { InputError } from "@sondage/core";
import { readText, replaceFile } from "@sondage/tables";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import type { Workspace } from "./workspace.ts";

export const MAX_STUDY_BYTES = 5 * 2 ** 20;
export const isStudyName = (name: string): boolean => /\.(ya?ml|json)$/i.test(name);

export interface StudyFile {
  text: string;
  /** Changes whenever the text does. */
  version: string;
}

const fileOf = (text: string): StudyFile => ({ text, version: createHash("sha256").update(text).digest("hex") });

export async function readStudyFile(path: string): Promise<StudyFile> {
  if (!isStudyName(path)) throw new InputError(`${path} is not a study file. Its name should end in .yaml or .json.`);
  return fileOf(await readText(path));
}

/** The study, and the file that it keeps its questionnaire in, if it does. The page names both. */
export interface StudyNames {
  study: string;
  questionnaire?: string;
}

/** The versions of a study's files, joined. A questionnaire that cannot be read has none, and the check says why. */
export async function versionOf(workspace: Workspace, { study, questionnaire }: StudyNames): Promise<string> {
  const read = async (name: string) => (await readStudyFile(workspace.path(name))).version;
  return (await read(study)) + (questionnaire ? await read(questionnaire).catch(() => "") : "");
}

export const editSchema = z.object({
  text: z.string(),
  /** The version that the editor loaded. */
  base: z.string(),
  /** Names the editor, which numbers its edits. So a closing tab need not wait for its last save to be answered. */
  editor: z.string(),
  number: z.int(),
});

export type Edit = z.infer<typeof editSchema>;

/** Saves edits one at a time, and never over a change that the editor has not seen. */
export function studySaver(): (path: string, edit: Edit) => Promise<string> {
  const latest = new Map<string, { editor: string; number: number; version: string }>();
  let queue: Promise<unknown> = Promise.resolve();

  async function save(path: string, { text, base, editor, number }: Edit): Promise<string> {
    const { version: stored } = await readStudyFile(path);
    const last = latest.get(path);
    const own = last?.editor === editor && last.version === stored;
    if (own && last.number >= number) return stored;
    if (!own && base !== stored) throw new HTTPException(409, { message: "The file was changed somewhere else." });
    await replaceFile(path, text);
    const { version } = fileOf(text);
    latest.set(path, { editor, number, version });
    return version;
  }

  return (path, edit) => {
    const saved = queue.then(() => save(path, edit));
    queue = saved.catch(() => {});
    return saved;
  };
}
