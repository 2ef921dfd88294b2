import { checked, fold, textSchema } from "@sondage/core";
import { z } from "zod";

const codeSchema = z.strictObject({
  name: textSchema.describe("What the code is called in the results."),
  definition: textSchema.optional().describe("When it applies, and when it does not."),
  examples: z.array(textSchema).optional().describe("Texts that take this code."),
});

export const codebookSchema = z.strictObject({
  codes: z
    .array(
      z.union([textSchema, codeSchema]).transform((code): Code => (typeof code === "string" ? { name: code } : code)),
    )
    .min(1, "Give at least one code.")
    .max(200, "A codebook holds at most 200 codes.")
    .superRefine((codes, context) => {
      for (const [index, { name }] of codes.entries()) {
        if (codes.findIndex((other) => fold(other.name) === fold(name)) === index) continue;
        context.addIssue({ code: "custom", path: [index], message: `"${name}" repeats an earlier code. Rename one.` });
      }
    })
    .describe("The codes: each a name, or a name with a definition and examples."),
  multiple: z.boolean().default(true).describe("Whether a text may take several codes."),
});

export type Code = z.output<typeof codeSchema>;
export type Codebook = z.output<typeof codebookSchema>;

/** A checked codebook. `what` names it in a message. */
export function codebook(given: z.input<typeof codebookSchema>, what = "The codebook"): Codebook {
  return checked(codebookSchema, given, what);
}

const SEPARATOR = /^(?:[\s,;|.*•"'`[\]-]|and\s)+/;
const NONE = /^(?:none|no codes?)(?: appl(?:y|ies))?$/;
const MID_WORD = /^[\p{L}\p{N}]{2}/u;

/**
 * The codes in a list such as `price; Trust`, in the codebook's order and spelling; `none` is the empty list.
 * `undefined` if it holds anything else, so that "not price" never counts as price.
 */
export function codesIn(list: string, { codes }: Codebook): string[] | undefined {
  const longestFirst = codes.map(({ name }) => fold(name)).sort((a, b) => b.length - a.length);
  const found = new Set<string>();
  let rest = fold(list);
  while (rest !== "") {
    const name = longestFirst.find((each) => rest.startsWith(each) && !MID_WORD.test(rest.slice(each.length - 1)));
    const taken = name ?? SEPARATOR.exec(rest)?.[0];
    if (taken === undefined) return found.size === 0 && NONE.test(rest.replace(/[."'\]*]{1,4}$/, "")) ? [] : undefined;
    if (name) found.add(name);
    rest = rest.slice(taken.length);
  }
  return found.size === 0 ? undefined : codes.map(({ name }) => name).filter((name) => found.has(fold(name)));
}
