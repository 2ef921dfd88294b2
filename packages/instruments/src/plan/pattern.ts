import { RE2JS } from "re2js";
import { fail } from "./fail.ts";
import type { Path } from "./types.ts";

/** An unanchored regular expression that runs in linear time, whatever a study file or a model wrote. */
export function patternOf(source: string, path: Path = []): (text: string) => boolean {
  try {
    const pattern = RE2JS.compile(source);
    return (text) => pattern.matcher(text).find();
  } catch (error) {
    return fail(
      path,
      `This is not a usable pattern (${(error as Error).message}). RE2 has no lookahead or backreference.`,
    );
  }
}
