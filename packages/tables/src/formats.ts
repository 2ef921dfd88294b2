import { extname } from "node:path";
import { InputError } from "@sondage/core";
import { damaged } from "./byte-reader.ts";

export type Format = "csv" | "json" | "excel" | "spss" | "stata" | "parquet";

const SIGNATURES: [Format, RegExp][] = [
  ["spss", /^\$FL[23]@\(#\)/],
  ["stata", /^<stata_dta>/],
  ["parquet", /^PAR1[^ -~]/],
  ["excel", /^PK[^ -~]{2}/],
];

/** What cannot be read, by its first bytes or its extension, and what to do about it. */
const UNSUPPORTED: [what: string, remedy: string, matches: (start: string, extension: string) => boolean][] = [
  [
    "an Excel 97–2003 or password-protected workbook",
    "Save it as .xlsx with no password",
    (start) => start.startsWith("\xd0\xcf\x11\xe0"),
  ],
  ["an encrypted SPSS file", "Save it with no password", (start) => start.includes("ENCRYPTEDSAV")],
  ["an SPSS file in EBCDIC", "Save it again with a current SPSS", (start) => start.startsWith("\x5b\xc6\xd3")],
  ["an SPSS portable file", "Save it as .sav", (_, extension) => extension === "por"],
  [
    "a file of Stata 12 or earlier (a format below 117)",
    "Save it again with Stata 13 or later",
    (start, extension) => extension === "dta" && /^[f-t][^ -~]/.test(start),
  ],
  ["a SAS file", "Save it as CSV, .sav or .dta", (_, extension) => ["sas7bdat", "xpt"].includes(extension)],
  ["an R data file", "Save it as CSV, .sav or .dta", (_, extension) => ["rds", "rda", "rdata"].includes(extension)],
  ["YAML", "Give a table, such as CSV", (_, extension) => ["yaml", "yml"].includes(extension)],
  ["compressed with gzip", "Unpack it first", (start) => start.startsWith("\x1f\x8b")],
  ["a PDF document", "Give a data file, such as CSV", (start) => start.startsWith("%PDF-")],
  [
    "a web page or XML",
    "Download the data themselves, or save them as .xlsx or CSV",
    (start) => /^\s*<(!doctype|html|\?xml)/i.test(start),
  ],
];

const BINARY_EXTENSIONS = ["sav", "zsav", "dta", "parquet", "xlsx", "xlsm"];

export const extensionOf = (path: string): string => extname(path).slice(1).toLowerCase();

/** A binary format is known by its first bytes, whatever the file is called. */
export function formatOf(bytes: Buffer, name: string): Format {
  const [start, extension] = [bytes.toString("latin1", 0, 64), extensionOf(name)];
  const signed = SIGNATURES.find(([, signature]) => signature.test(start));
  if (signed) return signed[0];
  const unsupported = UNSUPPORTED.find(([, , matches]) => matches(start, extension));
  if (unsupported) throw new InputError(`${name} is ${unsupported[0]}, which cannot be read. ${unsupported[1]}.`);
  if (BINARY_EXTENSIONS.includes(extension)) throw damaged(name, `it does not start as a .${extension} file does`);
  return ["json", "jsonl", "ndjson"].includes(extension) ? "json" : "csv";
}
