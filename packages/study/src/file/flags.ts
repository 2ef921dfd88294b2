import { basename, dirname, extname, join } from "node:path";
import { sourceOf } from "./document.ts";
import { type Study, type StudyOptions, studyFrom } from "./study.ts";

/** A study that a command's flags describe, titled after its input. Its paths are relative to the working folder. */
export function studyFromFlags(input: string, keys: object, options?: StudyOptions): Promise<Study> {
  return studyFrom(sourceOf({ title: basename(input), ...keys }, "The command"), options);
}

/** `answers.csv` is coded in `answers-codes.run`, beside it. */
export function folderBeside(input: string, job: string): string {
  return join(dirname(input), `${basename(input, extname(input))}-${job}.run`);
}
