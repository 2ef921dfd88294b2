import { counted, groupBy, type Item } from "@sondage/core";
import type { Finding, Pretest } from "@sondage/instruments";
import type { Block, Grid, Section } from "../../document.ts";
import { formatCount } from "../../format.ts";
import { questionCard } from "./question-card.ts";

/** Past this many items, the list is folded. */
const OPEN_ITEMS = 6;

function findingBlocks({ text, check, quotations = [] }: Finding): Block[] {
  const quotes = quotations.map((quotation) => ({ text: quotation.text, speaker: `Persona ${quotation.persona_id}` }));
  const lead: Block = { type: "list", items: [`${text} ${check}`] };
  return quotes.length > 0 ? [lead, { type: "quotes", quotes }] : [lead];
}

function probeTable({ probes }: Pretest): Grid {
  return {
    type: "table",
    columns: ["Item", "Probe", "Replies judged", "With trouble", "Quotations dropped"],
    rows: probes.map(({ item_id, probe, judged, flagged, dropped_quotations }) => [
      item_id,
      probe.replace("_", " "),
      ...[judged, flagged, dropped_quotations].map(formatCount),
    ]),
  };
}

/** Leads for the questionnaire's author, by item. */
export function pretestSection(pretest: Pretest, items: readonly Item[]): Section {
  const byItem = groupBy(pretest.findings, (finding) => finding.item_id);
  const cards = items.flatMap(({ id, text }): Block[] => {
    const findings = byItem.get(id);
    return findings ? [questionCard(text, id, findings.flatMap(findingBlocks))] : [];
  });
  const blocks = cards.slice(0, OPEN_ITEMS);
  const rest = cards.slice(OPEN_ITEMS);
  if (rest.length > 0) blocks.push({ type: "details", title: counted(rest.length, "more item"), blocks: rest });
  if (cards.length === 0)
    blocks.push({ type: "text", text: "Nothing stood out. People may still have trouble that a model does not." });
  if (pretest.probes.length > 0) blocks.push({ type: "details", title: "All probes", blocks: [probeTable(pretest)] });
  return {
    title: "Leads for the questionnaire's author",
    note: "Each is something to check with people. It may be the model's fault and not the question's.",
    detail: cards.length === 0,
    blocks,
  };
}
