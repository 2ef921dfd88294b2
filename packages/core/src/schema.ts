import { z } from "zod";
import { InputError } from "./errors.ts";
import { fold, suggest } from "./names.ts";

/** Text that is not blank. A study file's `007` or `No` arrives here as typed. */
export const textSchema = z.string().trim().min(1, "This cannot be blank.");

/** At least two labels, distinct even when case and spacing are ignored. */
export const labelsSchema = z
  .array(textSchema)
  .min(2, "Give at least two.")
  .superRefine((labels, context) => {
    const seen = new Set<string>();
    for (const [index, label] of labels.entries()) {
      if (seen.has(fold(label))) {
        context.addIssue({
          code: "custom",
          path: [index],
          message: `"${label}" repeats an earlier label. Reword one.`,
        });
      }
      seen.add(fold(label));
    }
  });

export const settingsSchema = z.strictObject({
  temperature: z.number().min(0).max(2).optional(),
  top_p: z.number().gt(0).max(1).optional(),
  seed: z.int().optional(),
  max_tokens: z.int().positive().optional(),
  reasoning_effort: textSchema.optional(),
});

/** One fault in a value, in words for the person who wrote it. */
export interface Problem {
  path: PropertyKey[];
  message: string;
  /** The schema wanted text here. A file reader may know how the value was typed, and offer that. */
  wantsText?: boolean;
}

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "a set of keys and values",
  record: "a set of keys and values",
};

const shown = (input: unknown): string =>
  typeof input === "object" && input !== null
    ? KINDS[Array.isArray(input) ? "array" : "object"]!
    : JSON.stringify(input);

function inPlainWords(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type": {
      const expected = KINDS[issue.expected] ?? issue.expected;
      if (issue.input === undefined || issue.input === null) return `This is missing. Give ${expected}.`;
      return `Expected ${expected}, but found ${shown(issue.input)}.`;
    }
    case "invalid_value":
      return `${issue.input === undefined ? "This is missing" : `${shown(issue.input)} is not allowed here`}. ${suggest(String(issue.input), issue.values.map(String))}`;
    case "unrecognized_keys": {
      const known = Object.keys((issue.inst as z.ZodObject).shape);
      return issue.keys
        .map((key) => `Unknown key ${JSON.stringify(key)}. ${suggest(key, known, known.length)}`)
        .join("\n");
    }
    case "invalid_union": {
      if (typeof issue.discriminator !== "string") return undefined;
      const known = [...((issue.inst as z.ZodType)._zod.propValues?.[issue.discriminator] ?? [])];
      const given = (issue.input as Record<string, unknown>)[issue.discriminator];
      const fault = given === undefined ? "This is missing" : `${shown(given)} is not a known ${issue.discriminator}`;
      return `${fault}. ${suggest(String(given), known.filter(Boolean).map(String))}`;
    }
    default:
      return undefined;
  }
}

function problemsOf(issue: z.core.$ZodIssue, base: PropertyKey[]): Problem[] {
  const path = [...base, ...issue.path];
  if (issue.code === "unrecognized_keys") {
    const messages = issue.message.split("\n");
    return issue.keys.map((key, index) => ({ path: [...path, key], message: messages[index] ?? issue.message }));
  }
  if (issue.code === "invalid_union" && issue.errors.length > 0) {
    // The alternative that the writer meant is of the right kind, knows the most of the keys, and has the fewest faults.
    const alternatives = issue.errors.map((issues) => {
      const own = issues.filter((each) => each.path.length === 0);
      return {
        problems: issues.flatMap((inner) => problemsOf(inner, path)),
        fits: !own.some((each) => WRONG_KIND.has(each.code)),
        unknown: own.flatMap((each) => (each.code === "unrecognized_keys" ? each.keys : [])).length,
      };
    });
    const fitting = alternatives.filter((each) => each.fits);
    fitting.sort((a, b) => a.unknown - b.unknown || a.problems.length - b.problems.length);
    return (fitting[0] ?? alternatives.find((each) => each.problems[0]?.wantsText) ?? alternatives[0]!).problems;
  }
  return [{ path, message: issue.message, wantsText: issue.code === "invalid_type" && issue.expected === "string" }];
}

const WRONG_KIND = new Set(["invalid_type", "invalid_value"]);

/** The checked value, or all that is wrong with it. */
export function validate<T>(schema: z.ZodType<T>, value: unknown): { value: T } | { problems: Problem[] } {
  const result = schema.safeParse(value, { error: inPlainWords });
  return result.success
    ? { value: result.data }
    : { problems: result.error.issues.flatMap((issue) => problemsOf(issue, [])) };
}

/** `items[2].options` */
export function pathText(path: readonly PropertyKey[]): string {
  return z.core.toDotPath([...path]);
}

/** The checked value, for arguments given in code. `what` names it in the message. */
export function checked<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const result = validate(schema, value);
  if ("value" in result) return result.value;
  const lines = result.problems.map(
    ({ path, message }) => `${what}${path.length ? `, ${pathText(path)}` : ""}: ${message}`,
  );
  throw new InputError(lines.join("\n"), { path: result.problems[0]?.path });
}
