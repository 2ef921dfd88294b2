import { extname } from "node:path";
import { InputError } from "@sondage/core";
import { type Report, toHtml, toMarkdown, toText } from "@sondage/report";
import { replaceFile } from "@sondage/tables";

const renderers = new Map<string, (report: Report) => string>([
  [".html", toHtml],
  [".md", toMarkdown],
  [".txt", toText],
]);

/** Writes a report in the format that the extension names. */
export async function writeReport(path: string, report: Report): Promise<void> {
  const render = renderers.get(extname(path).toLowerCase());
  if (!render) throw new InputError(`End the name of ${path} in one of ${[...renderers.keys()].join(", ")}.`);
  await replaceFile(path, render(report));
}
