import type { Quotation, Synthesis } from "@sondage/coding";
import type { Block, Quotes } from "../document.ts";
import { formatCount } from "../format.ts";

/** A synthesis: the summary, a card for each theme with its quotations, then the other findings. */
export function synthesisBlocks(
  synthesis: Synthesis,
  cite: (quotation: Quotation) => Omit<Quotes["quotes"][number], "text">,
): Block[] {
  if (synthesis.status !== "valid") return [{ type: "text", text: `There is no synthesis. ${synthesis.problem}` }];
  const themes = synthesis.themes.map(({ name, description, personas, quotations }): Block => {
    const reach =
      personas === null
        ? "The model pointed to no text for this theme."
        : `Voiced by ${formatCount(personas)} of ${formatCount(synthesis.n_personas)}.`;
    const quotes = quotations.map((quotation) => ({ text: quotation.text, ...cite(quotation) }));
    return { type: "card", title: name, note: `${reach} ${description}`.trim(), blocks: [{ type: "quotes", quotes }] };
  });
  const findings = Object.entries({
    Agreed: synthesis.agreements,
    Disputed: synthesis.disagreements,
    Surprising: synthesis.surprises,
    Recommended: [synthesis.recommendation].filter(Boolean),
  }).flatMap(([label, lines]) => lines.map((line) => `${label}: ${line}`));
  return [{ type: "text", text: synthesis.summary }, ...themes, { type: "list", items: findings }];
}
