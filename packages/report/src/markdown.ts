import { type Block, type Grid, type Report, sourceNotice, type Verdict } from "./document.ts";
import { chartAsGrid, numericColumns } from "./grid.ts";

/** Text on one line, with nothing that Markdown would take for markup. */
function inline(text: string): string {
  return text
    .replace(/[\\`*[\]<>|~&#]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&")
    .trim()
    .replace(/^[-+=]/, "\\$&")
    .replace(/^(\d+)([.)] )/, "$1\\$2")
    .replace(/\r\n?|\n/g, "<br>");
}

function table(grid: Grid): string {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  const rule = line(numericColumns(grid).map((numeric) => (numeric ? "--:" : "---")));
  return [line(grid.columns.map(inline)), rule, ...grid.rows.map((row) => line(row.map(inline)))].join("\n");
}

const callout = ({ headline, lines }: Verdict): string[] => [`**${inline(headline)}**`, ...lines.map(inline)];

const list = (items: string[]): string => items.map((item) => `- ${inline(item)}`).join("\n");

const note = (text: string | undefined): string[] => (text ? [`*${inline(text)}*`] : []);

function paragraphs(block: Block): string[] {
  switch (block.type) {
    case "text":
      return [inline(block.text)];
    case "list":
      return [list(block.items)];
    case "callout":
      return callout(block);
    case "table":
      return [table(block)];
    case "intervals":
    case "xy":
      return [table(chartAsGrid(block))];
    case "quotes":
      return block.quotes.map(({ text, speaker }) => `> ${inline(text)} (${inline(speaker)})`);
    case "turns":
      return block.turns.map(({ speaker, text }) => `**${inline(speaker)}:** ${inline(text)}`);
    case "verbatim": {
      const fence = (block.text.match(/`+/g) ?? []).reduce((a, b) => (b.length < a.length ? a : `${b}\``), "```");
      return [`${fence}text\n${block.text}\n${fence}`];
    }
    case "card":
      return [`### ${inline(block.title)}`, ...note(block.note), ...block.blocks.flatMap(paragraphs)];
    case "details":
      return [`**${inline(block.title)}**`, ...block.blocks.flatMap(paragraphs)];
  }
}

export function toMarkdown(report: Report): string {
  const parts = [
    `# ${inline(report.title)}`,
    ...note(sourceNotice[report.source] ?? undefined),
    ...(report.verdict ? callout(report.verdict) : []),
    list((report.facts ?? []).map(({ label, value }) => `${label}: ${value}`)),
    ...(report.warnings.length > 0 ? ["## Warnings", list(report.warnings)] : []),
    ...report.sections.flatMap((section) => [
      `## ${inline(section.title)}`,
      ...note(section.note),
      ...section.blocks.flatMap(paragraphs),
    ]),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
