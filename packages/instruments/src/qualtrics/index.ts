export { toQsf } from "./export/to-qsf.ts";
export { fromQsf, type ImportOptions } from "./import/from-qsf.ts";
export type { Unsupported } from "./qsf.ts";
