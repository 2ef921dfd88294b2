import { basename } from "node:path";
import { InputError, type Panel } from "@sondage/core";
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
