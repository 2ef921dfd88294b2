export { toCsv } from "./csv/write.ts";
export { readBytes, replaceFile } from "./files.ts";
export { limits } from "./limits.ts";
export type { ReadOptions, Writable, WriteOptions } from "./options.ts";
export { parseTable, readTable } from "./read.ts";
export { writeTable } from "./write.ts";
