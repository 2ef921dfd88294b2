export { type CodebookRow, codebookRows, variablesOf } from "./codebook.ts";
export { toCsv } from "./csv/write.ts";
export { type Sheet, writeWorkbook } from "./excel/write.ts";
export { readBytes, replaceFile } from "./files.ts";
export type { ValueLabel, Variable } from "./labelled.ts";
export { limits } from "./limits.ts";
export type { ReadOptions, Writable, WriteOptions } from "./options.ts";
export { parseTable, readDataset, readTable, readText } from "./read.ts";
export { writeTable } from "./write.ts";
