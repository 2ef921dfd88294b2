import { counted } from "@sondage/core";
import type { Attention, CheckResult, Material, MaterialChecks } from "@sondage/materials";
import type { Block, Grid, Section } from "../../document.ts";
import { formatCount, formatNumber } from "../../format.ts";

/** A report shows this many texts in any one place. The tables of a run hold them all. */
const SHOWN = 60;

const STATUS = { pass: "pass", fail: "FAIL", not_checked: "not checked" };

function andMore(total: number): Block[] {
  if (total <= SHOWN) return [];
  return [{ type: "text", muted: true, text: `And ${formatCount(total - SHOWN)} more, which the JSON output lists.` }];
}

export function attentionSection(attention: Attention[]): Section[] {
  if (attention.length === 0) return [];
  const cards = attention.slice(0, SHOWN).map(({ material_id, condition, text, reasons }): Block => {
    const quote: Block[] =
      text === null ? [] : [{ type: "quotes", quotes: [{ text, speaker: condition ?? "no condition" }] }];
    return { type: "card", title: material_id, blocks: [{ type: "list", items: reasons }, ...quote] };
  });
  return [{ title: "Texts that need attention", blocks: [...cards, ...andMore(attention.length)] }];
}

/** "length by frame" */
export const checkName = ({ check, factor }: CheckResult): string => (factor ? `${check} by ${factor}` : check);

function balanceTable({ checks }: MaterialChecks): Grid {
  const figure = (name: string, factor: string | null) =>
    checks.find((each) => each.check === name && each.factor === factor);
  const rows = checks
    .filter((each) => each.check === "length")
    .flatMap(({ factor, tables }) =>
      (tables.by_condition ?? []).map((row) => {
        const grade = figure("readability", factor)?.tables.by_condition?.find(
          (each) => each.condition === row.condition,
        );
        const numbers = [row.mean_words, row.sd_words, grade?.mean_grade, grade?.sd_grade];
        return [
          factor!,
          String(row.condition),
          String(row.n),
          ...numbers.map((each) => formatNumber(each as number, 1)),
        ];
      }),
    );
  return { type: "table", columns: ["Factor", "Level", "Texts", "Words", "SD", "Reading grade", "SD"], rows };
}

function similarityTable({ checks }: MaterialChecks): Grid {
  const rows = checks
    .filter((each) => each.check === "overlap" && each.status !== "not_checked")
    .map(({ factor, figures }) => [
      factor!,
      ...[figures.similarity_within, figures.similarity_between].map((each) => formatNumber(each)),
      formatNumber(figures.permutation_p, 3),
    ]);
  return { type: "table", columns: ["Factor", "Similarity within levels", "Between levels", "Permutation p"], rows };
}

export function checksSection(checks: MaterialChecks): Section {
  const rows = checks.checks.map((each) => [
    checkName(each),
    STATUS[each.status],
    [each.summary, ...each.notes].join(" "),
  ]);
  const figures = [balanceTable(checks), similarityTable(checks)].filter((table) => table.rows.length > 0);
  const blocks: Block[] = [{ type: "table", columns: ["Check", "Result", "Finding"], rows }];
  if (figures.length > 0)
    blocks.push({ type: "details", title: "Length, reading grade and similarity by level", blocks: figures });
  return { title: "Local checks", blocks };
}

/** The texts themselves, and those that they replaced. */
export function textsSection(materials: Material[], retired: Material[]): Section {
  const listed = (title: string, texts: Material[], note: (text: Material) => string | null | undefined): Block => {
    const quotes = texts.slice(0, SHOWN).map((each) => ({
      text: each.text ?? "(no text)",
      speaker: [each.material_id, note(each)].filter(Boolean).join(": "),
    }));
    return { type: "details", title, blocks: [{ type: "quotes", quotes }, ...andMore(texts.length)] };
  };
  const successors = new Map([...materials, ...retired].map((each) => [each.provenance?.replaces, each]));
  const fate = ({ material_id }: Material): string => {
    const next = successors.get(material_id);
    return next ? `replaced by ${next.material_id}. ${next.provenance?.reason}` : "not chosen";
  };
  const blocks = [
    listed(counted(materials.length, "text"), materials, (each) => Object.values(each.levels ?? {}).join(" / ")),
  ];
  if (retired.length > 0) blocks.push(listed(`${counted(retired.length, "text")} set aside`, retired, fate));
  return { title: "The texts", detail: true, blocks };
}
