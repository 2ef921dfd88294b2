import type { Block, Grid, Verdict } from "../document.ts";
import { numericColumns } from "../grid.ts";
import { intervalChart } from "./interval-chart.ts";
import { html, type Markup } from "./markup.ts";
import { xyChart } from "./xy-chart.ts";

const turnAnchor = (id: string): string => `turn-${encodeURIComponent(id)}`;

export function callout({ tone, headline, lines }: Verdict): Markup {
  return html`<div class="callout ${tone}"><strong>${headline}</strong>${lines.map((line) => html`<p>${line}</p>`)}</div>`;
}

function table(grid: Grid): Markup {
  const numeric = numericColumns(grid);
  const align = (column: number) => numeric[column] && html` class="figure"`;
  const head = grid.columns.map((label, column) =>
    label === "" ? html`<td></td>` : html`<th scope="col"${align(column)}>${label}</th>`,
  );
  const body = grid.rows.map(
    (row) => html`<tr>${row.map((cell, column) => html`<td${align(column)}>${cell}</td>`)}</tr>`,
  );
  return html`<div class="scroll" tabindex="0"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

export function block(each: Block): Markup {
  switch (each.type) {
    case "text":
      return html`<p${each.muted && html` class="note"`}>${each.text}</p>`;
    case "list":
      return html`<ul>${each.items.map((item) => html`<li>${item}</li>`)}</ul>`;
    case "callout":
      return callout(each);
    case "table":
      return table(each);
    case "intervals":
      return intervalChart(each);
    case "xy":
      return xyChart(each);
    case "quotes":
      return html`${each.quotes.map(({ text, speaker, turn }) => {
        const cite = turn === undefined ? speaker : html`<a href="#${turnAnchor(turn)}">${speaker}</a>`;
        return html`<blockquote><p>${text}</p><cite>${cite}</cite></blockquote>`;
      })}`;
    case "turns":
      return html`${each.turns.map(
        ({ id, speaker, text, moderator }) =>
          html`<div class="turn${moderator && " moderator"}" id="${turnAnchor(id)}"><b>${speaker}</b><p>${text}</p></div>`,
      )}`;
    case "verbatim":
      return html`<pre>${each.text}</pre>`;
    case "card":
      return html`<article><h3>${each.title}</h3>${each.note && html`<p class="note">${each.note}</p>`}${each.blocks.map(block)}</article>\n`;
    case "details":
      return html`<details><summary>${each.title}</summary>${each.blocks.map(block)}</details>`;
  }
}
