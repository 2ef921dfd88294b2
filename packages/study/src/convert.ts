import { extname, resolve } from "node:path";
import { InputError } from "@sondage/core";
import { type Instrument, toQsf, type Unsupported } from "@sondage/instruments";
import { sourceNotice, sourceOfRun } from "@sondage/report";
import { type ConvertOptions, convertTable, readText, replaceFile } from "@sondage/tables";
import { Document, isScalar, visit } from "yaml";
import { tableMarks } from "./file/analysis.ts";
import { filesIn } from "./file/files.ts";
import { prepareInstrument } from "./kinds/survey/instrument.ts";
import { instrumentFromQsf, isQsf } from "./kinds/survey/qualtrics.ts";

export type ConvertFileOptions = Omit<ConvertOptions, "note">;

export interface Converted {
  files: string[];
  /** For a table. */
  size?: { rows: number; columns: number };
  /** For a questionnaire: all that could not be carried over. */
  unsupported: Unsupported[];
}

const isYaml = (name: string): boolean => /\.ya?ml$/i.test(name);

/** With each plain option and row on one line. */
function instrumentYaml(instrument: Instrument): string {
  const document = new Document(instrument, { aliasDuplicateObjects: false });
  visit(document, {
    Map(_, node) {
      node.flow = !node.has("type") && node.items.every(({ value }) => isScalar(value));
    },
  });
  return document.toString({ lineWidth: 120, flowCollectionPadding: false });
}

async function importSurvey(from: string, to: string): Promise<Unsupported[]> {
  const isJson = extname(to).toLowerCase() === ".json";
  if (!isJson && !isYaml(to)) {
    throw new InputError(`${from} is a questionnaire, which becomes an instrument file. End ${to} in .yaml or .json.`);
  }
  const { instrument, unsupported } = instrumentFromQsf(await readText(from), from);
  await replaceFile(to, isJson ? `${JSON.stringify(instrument, null, 2)}\n` : instrumentYaml(instrument));
  return unsupported;
}

/** Writes the .qsf of an instrument file, or of the instrument that a study file holds or names. */
async function exportSurvey(from: string, to: string): Promise<Unsupported[]> {
  const files = filesIn(".");
  const { instrument: named, title } = Object((await files.document(from)).value);
  const leftOut: Unsupported[] = [];
  const warn = (message: string) => leftOut.push({ where: from, message });
  const instrument = await (typeof named === "string"
    ? prepareInstrument(named, files.beside(from), null, warn)
    : prepareInstrument(from, files, null, warn));
  const { qsf, unsupported } = toQsf({ ...(typeof title === "string" && { title }), ...instrument });
  await replaceFile(to, JSON.stringify(qsf));
  return [...leftOut, ...unsupported];
}

/** Converts a table between formats, or a questionnaire to or from Qualtrics. The extensions say which. */
export async function convertFile(from: string, to: string, options: ConvertFileOptions = {}): Promise<Converted> {
  const files = [to, ...(options.codebook === undefined ? [] : [options.codebook])];
  if (new Set([from, ...files].map((path) => resolve(path))).size <= files.length) {
    throw new InputError("That would write one file over another. Give the input and each output a name of its own.");
  }
  if (isQsf(from)) return { files: [to], unsupported: await importSurvey(from, to) };
  if (isQsf(to)) return { files: [to], unsupported: await exportSurvey(from, to) };
  if (isYaml(from)) throw new InputError(`${from} is no table. To make a Qualtrics survey of it, end ${to} in .qsf.`);
  const table = await convertTable(from, to, {
    ...options,
    note(read) {
      const marks = tableMarks(read);
      return (marks.synthetic && sourceNotice[sourceOfRun(marks)]) || undefined;
    },
  });
  return { files, size: { rows: table.length, columns: table.columns.length }, unsupported: [] };
}
