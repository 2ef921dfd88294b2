import { type Block, type Report, type Section, sourceNotice } from "../document.ts";
import { block, callout } from "./blocks.ts";
import { html, Markup } from "./markup.ts";
import { reportStyles } from "./styles.ts";

const OPEN_WARNINGS = 4;

function section({ title, note, blocks }: Section, index: number): Markup {
  return html`<section id="section-${index + 1}"><h2>${title}</h2>${note && html`<p class="note">${note}</p>`}${blocks.map(block)}</section>\n`;
}

function warnings(messages: string[]): Markup | false {
  return (
    messages.length > 0 &&
    html`<details class="warnings"${messages.length <= OPEN_WARNINGS && html` open`}><summary>Warnings (${messages.length})</summary>${block({ type: "list", items: messages })}</details>`
  );
}

/** Some blocks alone, for the same kind of page as `reportBodyHtml`. */
export function blocksToHtml(blocks: Block[]): string {
  return html`${blocks.map(block)}`.source;
}

/** The report below its title, for a page that supplies `reportStyles` and an element of class `report` around it. */
export function reportBodyHtml(report: Report): string {
  const notice = sourceNotice[report.source];
  const facts = report.facts?.map(({ label, value }) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`);
  const links = report.sections.map(({ title }, index) => html`<a href="#section-${index + 1}">${title}</a>`);
  return html`${notice && html`<p class="notice">${notice}</p>`}
${report.verdict && callout(report.verdict)}
${facts && html`<dl class="facts">${facts}</dl>`}
${warnings(report.warnings)}
${links.length > 2 && html`<nav aria-label="Sections of the report">${links}</nav>`}
${report.sections.map(section)}`.source;
}

/** One self-contained page. It has no script and loads nothing, and its policy forbids both. */
export function toHtml(report: Report): string {
  const notice = sourceNotice[report.source];
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${report.title}${notice && ` (${report.source})`}</title>
<style>${new Markup(reportStyles)}
body { margin: 0 auto; padding: 2.5rem 1.25rem 4rem; max-width: 56rem; }</style>
</head>
<body>
<main class="report">
<header><p class="kind">Sondage · ${report.kind}</p><h1>${report.title}</h1></header>
${new Markup(reportBodyHtml(report))}
${notice && html`<footer>${notice}</footer>`}
</main>
</body>
</html>
`.source;
}
