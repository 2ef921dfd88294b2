import { type Document, isScalar, type Pair, type Scalar, visit } from "yaml";

/** Valid YAML that does not say what its writer meant. `at` is its offset in the text. */
export interface Slip {
  at: number;
  message: string;
}

const isPlain = (node: unknown): node is Scalar.Parsed => isScalar(node) && node.type === "PLAIN";

const quoteIt = (typed: string, cause: string): string => `${cause} Put quotes around the text: "${typed}".`;

/** `[Under $25,000]` is two entries. `[100,200]` is meant as two. */
function splitsNumber(left: unknown, right: unknown, yaml: string): boolean {
  if (!isPlain(left) || !isPlain(right) || yaml.slice(left.range[1], right.range[0]) !== ",") return false;
  if (!/\d$/.test(left.source) || !/^\d{3}(?!\d)/.test(right.source)) return false;
  return typeof left.value !== "number" || right.source.startsWith("000");
}

/** Each run of entries that was typed as one. */
function splitNumbers(items: unknown[], yaml: string): Slip[] {
  const slips: Slip[] = [];
  for (let first = 0, last = 0; first < items.length; first = ++last) {
    while (splitsNumber(items[last], items[last + 1], yaml)) last++;
    if (last === first) continue;
    const [at, end] = [(items[first] as Scalar.Parsed).range[0], (items[last] as Scalar.Parsed).range[1]];
    const cause = "In a list in brackets, the comma of a number starts a new entry.";
    slips.push({ at, message: quoteIt(yaml.slice(at, end), cause) });
  }
  return slips;
}

/** Within braces: text that a comma ends, a level such as `Under $25,000: 0.3`, or a number such as `0,51`. */
function splitEntry(left: Pair, right: Pair, yaml: string): Slip | undefined {
  const [first, last] = [left.value ?? left.key, right.key];
  if (!isPlain(first) || !isPlain(last)) return undefined;
  const [at, typed] = [first.range[0], yaml.slice(first.range[0], last.range[1])];
  if (left.value !== null && right.value !== null) return undefined;
  if (left.value === null ? splitsNumber(first, last, yaml) : typeof first.value === "string") {
    return { at, message: quoteIt(typed, "Within braces, a comma ends the text.") };
  }
  if (left.value === null || !/^\d+,\d/.test(typed)) return undefined;
  return { at, message: `Within braces, the comma of ${typed} ends the number. Use a decimal point, and no comma.` };
}

/** Text that loses its end to a comma or a # without any error from the parser. */
export function slipsIn(document: Document, yaml: string): Slip[] {
  const slips: Slip[] = [];
  visit(document, {
    Seq(_, { flow, items }) {
      if (flow) slips.push(...splitNumbers(items, yaml));
    },
    Map(_, { flow, items }) {
      if (flow) slips.push(...items.slice(1).flatMap((right, index) => splitEntry(items[index]!, right, yaml) ?? []));
    },
    Scalar(_, node) {
      if (!isPlain(node) || typeof node.value !== "string" || !/^\d/.test(node.comment ?? "")) return;
      const typed = `${node.source} #${node.comment!.split("\n")[0]}`;
      const cause = "A # starts a comment, and the rest of the line would be lost.";
      if (yaml.startsWith(typed, node.range[0])) slips.push({ at: node.range[0], message: quoteIt(typed, cause) });
    },
  });
  return slips;
}
