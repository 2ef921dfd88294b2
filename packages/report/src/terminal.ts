import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { type Block, type Grid, type Report, sourceNotice, type Verdict } from "./document.ts";
import { chartAsGrid, numericColumns } from "./grid.ts";

const GAP = "  ";
const NARROWEST = 10;
const ASCII = /^[ -~]*$/;

export interface TextOptions {
  /** Columns to wrap at. Default 100. */
  width?: number;
  /** Leaves out sections marked as detail. */
  brief?: boolean;
}

/** Text with no control characters but line ends, so that a reply cannot drive the terminal. */
export function printable(text: string): string {
  return text.replace(/\t/g, " ").replace(/[^\P{Cc}\n]/gu, "");
}

const widthOf = (text: string): number => (ASCII.test(text) ? text.length : stringWidth(text));

function wrap(text: string, width: number): string[] {
  const fits = text.length <= width && ASCII.test(text);
  return fits ? [text] : wrapAnsi(printable(text), width, { hard: true }).split("\n");
}

function hanging(prefix: string, text: string, width: number): string[] {
  return wrap(text, width - prefix.length).map((line, index) => (index ? " ".repeat(prefix.length) : prefix) + line);
}

function table(grid: Grid, width: number): string[] {
  const numeric = numericColumns(grid);
  const rows = [grid.columns, ...grid.rows];
  const widths = grid.columns.map((_, column) =>
    Math.min(
      width,
      rows.reduce((most, row) => Math.max(most, widthOf(row[column] ?? "")), 0),
    ),
  );
  // The widest column of text gives way, until the table fits or none can.
  for (let excess = widths.reduce((sum, each) => sum + each + GAP.length, -GAP.length) - width; excess > 0; excess--) {
    const widest = Math.max(...widths.filter((_, column) => !numeric[column]));
    if (widest <= NARROWEST) break;
    widths[widths.findIndex((each, column) => each === widest && !numeric[column])]!--;
  }
  const lines = (row: string[]): string[] => {
    const cells = widths.map((each, column) => wrap(row[column] ?? "", Math.max(1, each)));
    return Array.from({ length: Math.max(...cells.map((cell) => cell.length)) }, (_, line) =>
      cells
        .map((cell, column) => {
          const text = cell[line] ?? "";
          const padding = " ".repeat(Math.max(0, widths[column]! - widthOf(text)));
          return numeric[column] ? padding + text : text + padding;
        })
        .join(GAP)
        .trimEnd(),
    );
  };
  return [...lines(grid.columns), widths.map((each) => "─".repeat(each)).join(GAP), ...grid.rows.flatMap(lines)];
}

const callout = ({ headline, lines }: Verdict, width: number): string[] =>
  [headline, ...lines].flatMap((line) => wrap(line, width));

const spaced = (parts: string[][]): string[] =>
  parts.filter((part) => part.length > 0).flatMap((part, index) => (index ? ["", ...part] : part));

function linesOf(block: Block, width: number): string[] {
  switch (block.type) {
    case "text":
      return wrap(block.text, width);
    case "list":
      return block.items.flatMap((item) => hanging("- ", item, width));
    case "callout":
      return callout(block, width);
    case "table":
      return table(block, width);
    case "intervals":
      return table(chartAsGrid(block), width);
    case "quotes":
      return block.quotes.flatMap(({ text, speaker }) => hanging("> ", `${text} (${speaker})`, width));
    case "turns":
      return block.turns.flatMap(({ speaker, text }) => [...wrap(`${speaker}:`, width), ...hanging(GAP, text, width)]);
    case "verbatim":
      return printable(block.text).split("\n");
    case "card": {
      const head = [block.title, block.note].flatMap((line) => (line ? wrap(line, width) : []));
      const body = spaced(block.blocks.map((inner) => linesOf(inner, width - GAP.length)));
      return [...head, ...body.map((line) => line && GAP + line)];
    }
    case "xy":
    case "details":
      return [];
  }
}

/** Blocks as plain text, for output that is not a whole report. */
export function blocksToText(blocks: readonly Block[], { width = 100 }: TextOptions = {}): string {
  return `${spaced(blocks.map((block) => linesOf(block, width))).join("\n")}\n`;
}

/** The report as plain text. Warnings are left to the caller, whose place for them is standard error. */
export function toText(report: Report, { width = 100, brief = false }: TextOptions = {}): string {
  const underlined = (title: string, mark: string): string[] => {
    const lines = wrap(title, width);
    return [...lines, mark.repeat(widthOf(lines[0]!))];
  };
  const notice = sourceNotice[report.source];
  const facts = report.facts?.map(({ label, value }) => `${label}: ${value}`).join(" · ");
  const sections = report.sections
    .filter((section) => !(brief && section.detail))
    .map((section) => ({ title: section.title, body: spaced(section.blocks.map((block) => linesOf(block, width))) }))
    .filter(({ body }) => body.length > 0);
  const parts = [
    [...underlined(report.title, "="), ...(notice ? wrap(notice, width) : [])],
    report.verdict ? callout(report.verdict, width) : [],
    facts ? wrap(facts, width) : [],
    ...sections.map(({ title, body }) => [...underlined(title, "-"), ...body]),
  ];
  return `${spaced(parts).join("\n")}\n`;
}
