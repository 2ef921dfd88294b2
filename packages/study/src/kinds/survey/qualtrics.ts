import { basename } from "node:path";
import { cellAt, counted, findColumn, InputError, type Panel, range, type Table, takeRows } from "@sondage/core";
import { fromQsf, type ImportOptions, type Instrument, type Unsupported } from "@sondage/instruments";
import { readText } from "@sondage/tables";

export interface ImportedSurvey {
  /** What a study file holds under `instrument`. */
  instrument: Instrument;
  /** All that could not be carried over, by question. */
  unsupported: Unsupported[];
}

export const isQsf = (name: string): boolean => /\.qsf$/i.test(name);

export const unsupportedLine = ({ where, message }: Unsupported): string => `${where}: ${message}`;

/** A study's instrument from the text of a Qualtrics survey file. `name` is the file's, for messages. */
export function instrumentFromQsf(
  text: string,
  name: string,
  options: Omit<ImportOptions, "source"> = {},
): ImportedSurvey {
  let json: unknown;
  try {
    json = JSON.parse(text.trim());
  } catch (cause) {
    const remedy = "In Qualtrics, choose Tools, Import/Export, Export survey, and use that file unedited.";
    throw new InputError(`${name} is cut short, or is not a Qualtrics survey file. ${remedy}`, { cause });
  }
  return fromQsf(json, { ...options, source: name });
}

/** The instrument that a study names as a .qsf. Its personas' attributes stand for embedded data of the same names. */
export async function readQsf(path: string, panel: Panel | null, warn: (message: string) => void): Promise<Instrument> {
  const hasAttribute = (name: string) => !!panel?.personas.some(({ attributes }) => Object.hasOwn(attributes, name));
  const { instrument, unsupported } = instrumentFromQsf(await readText(path), path, { hasAttribute });
  for (const each of unsupported) warn(`${basename(path)}, ${unsupportedLine(each)}`);
  return instrument;
}

/** The values of Qualtrics' `Status` that are no respondent's, as labels and as codes. */
const NOT_FIELDED = /preview|test|spam|synthetic|^(1|2|8|9|12|17|40|256)$/i;

/** People's answers without the previews, generated tests and spam that a Qualtrics export includes. */
export function fieldedResponses(table: Table): { table: Table; warnings: string[] } {
  const status = findColumn(table, "Status");
  if (!status || !findColumn(table, "ResponseId") || !findColumn(table, "StartDate")) return { table, warnings: [] };
  const kept = range(table.length).filter((row) => !NOT_FIELDED.test(String(cellAt(status, row))));
  const dropped = counted(table.length - kept.length, "response");
  const warning = `Left out ${dropped} that Qualtrics marks as preview, test or spam, from ${table.source}.`;
  if (kept.length === 0) throw new InputError(`${warning} None is left: export the fielded responses.`);
  return { table: takeRows(table, kept), warnings: kept.length < table.length ? [warning] : [] };
}
