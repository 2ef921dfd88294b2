import { type Document, isScalar, type Scalar, visit } from "yaml";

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

/** Text that loses its end to a comma or a # without any error from the parser. */
export function slipsIn(document: Document, yaml: string): Slip[] {
  const slips: Slip[] = [];
  visit(document, {
    Seq(_, { flow, items }) {
      if (flow) slips.push(...splitNumbers(items, yaml));
    },
    Map(_, { flow, items }) {
      for (const [index, { key, value }] of flow ? items.entries() : []) {
        const left = items[index - 1]?.value;
        if (value !== null || !isPlain(left) || typeof left.value !== "string" || !isPlain(key)) continue;
        const typed = yaml.slice(left.range[0], key.range[1]);
        slips.push({ at: left.range[0], message: quoteIt(typed, "Within braces, a comma ends the text.") });
      }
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
