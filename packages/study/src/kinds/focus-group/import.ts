import { InputError, type Table, tableFromRows, textSchema } from "@sondage/core";
import { type Imported, looksLikeDialogue, parseTranscript, transcriptsFromTable } from "@sondage/focus-group";
import { readText } from "@sondage/tables";
import { z } from "zod";
import { tableMarks } from "../../file/analysis.ts";
import type { Files } from "../../file/files.ts";
import type { Marks } from "../../run/summary.ts";

const TEXT_FILE = /\.(txt|text|md|vtt|srt)$/i;
const SUBTITLES = /\.(vtt|srt)$/i;
const DOCUMENT = /\.(docx?|odt|rtf|pdf)$/i;
/** Excel saves a table as `.txt` too. */
const TABLE_HEADER = /^[^\n:]{0,200}\bspeaker"?[\t,;]|^[^\n:]{0,200}[\t,;]"?speaker\b/i;

export const importKeys = {
  file: textSchema.describe("A table with a row for each turn, `Speaker: text` lines, or WebVTT or SRT subtitles."),
  speaker: textSchema.optional().describe("A table's column of speakers. Default: speaker."),
  text: textSchema.optional().describe("A table's column of speech. Default: text."),
  group: textSchema.optional().describe("A table's column that tells groups apart. Default: group, if there is one."),
  moderators: z
    .array(textSchema)
    .optional()
    .describe("Their names. Default: Moderator, Mod, Facilitator, Interviewer."),
};

export type ImportSpec = z.output<z.ZodObject<typeof importKeys>>;

export interface TranscriptFile extends Imported {
  marks: Marks;
}

const exportSchema = z.object({ turns: z.array(z.looseObject({})) });

async function tableIn(file: string, files: Files): Promise<Table> {
  const exported = /\.json$/i.test(file) && exportSchema.safeParse((await files.document(file)).value).data;
  return exported ? { ...tableFromRows(exported.turns), source: file } : files.table(file);
}

/** A file's text, unless it is a table. */
async function proseIn(file: string, files: Files): Promise<string | undefined> {
  if (!TEXT_FILE.test(file)) return undefined;
  const text = await readText(files.path(file));
  return TABLE_HEADER.test(text) ? undefined : text;
}

/** Whether a file is subtitles, or text in which several people take turns. */
export async function isDialogue(file: string, files: Files): Promise<boolean> {
  return SUBTITLES.test(file) || looksLikeDialogue((await proseIn(file, files)) ?? "");
}

export async function importTranscripts({ file, ...options }: ImportSpec, files: Files): Promise<TranscriptFile> {
  if (DOCUMENT.test(file)) throw new InputError(`${file} cannot be read as it is. Save it as plain text (.txt).`);
  const text = options.speaker === undefined ? await proseIn(file, files) : undefined;
  if (text !== undefined)
    return { ...parseTranscript(text, { ...options, source: file }), marks: { synthetic: false, simulated: false } };
  const table = await tableIn(file, files);
  return { ...transcriptsFromTable(table, options), marks: tableMarks(table) };
}

/** Says who was taken to moderate, where the user did not. */
export function moderatorFact({ moderators }: Imported) {
  return { label: "Moderator", value: moderators.join(", ") || "none named" };
}
