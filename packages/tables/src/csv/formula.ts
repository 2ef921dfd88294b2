import { parseNumber } from "@sondage/core";

const FORMULA = /^'*([\t\r]|\s*[=+\-@])/;

/** Text that a spreadsheet would run gets an apostrophe in front. Numbers such as `-1.5` are left alone. */
export function neutralise(text: string): string {
  return FORMULA.test(text) && parseNumber(text) === undefined ? `'${text}` : text;
}

/** Undoes `neutralise`, so that labels match when an exported file is read again. */
export function restore(text: string): string {
  return text.startsWith("'") && neutralise(text.slice(1)) === text ? text.slice(1) : text;
}
