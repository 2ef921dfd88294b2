import {
  applyCodebook,
  type Codebook,
  type CodedText,
  codeAgreement,
  codeShares,
  codingPrompts,
  DRAFT_SAMPLE,
  draftCodebook,
  maxCodingCalls,
  maxSynthesisCalls,
} from "@sondage/coding";
import { countStatuses, MAX_ATTEMPTS, type Status } from "@sondage/core";
import { type CodingFindings, codingReport } from "@sondage/report";
import type { Conduct, Kind, Results, Stored } from "../../kind.ts";
import { discloseCoding } from "./disclosure.ts";
import { type CodingPlan, prepareCoding } from "./prepare.ts";
import { type CodingSpec, codingSchema } from "./schema.ts";

const EXAMPLES_PER_CODE = 3;

const prompts = { coding: codingPrompts };

type Drafted = Awaited<ReturnType<typeof draftCodebook>>;

/** As exported: the codes as one cell, and `none` where the model found that none applies. */
type CodedRow = Omit<CodedText, "codes"> & { text: string; code_list: CodedText["codes"] };

const flagColumn = (code: string): string => `code_${code}`;

async function codebookOf(plan: CodingPlan, run: Conduct<typeof prompts>): Promise<Drafted> {
  if (plan.codebook) return { codebook: plan.codebook, warnings: [] };
  // The drafting needs distinct ids, and a table's own may repeat.
  const texts = plan.texts.map((text, row) => ({ ...text, id: String(row) }));
  const { codebook, warnings } = await draftCodebook(texts, run.runner, {
    key: [run.seed],
    prompts: run.prompts.coding,
  });
  return { codebook: codebook && { ...codebook, multiple: !plan.single }, warnings };
}

function rowFor(plan: CodingPlan, book: Codebook, { codes, ...coded }: CodedText, row: number): CodedRow {
  const flags = Object.fromEntries(
    book.codes.map(({ name }) => [flagColumn(name), codes && Number(codes.includes(name))]),
  );
  const listed = { codes: codes && (codes.join("; ") || "none"), code_list: codes };
  return { ...plan.fields[row], ...flags, ...coded, ...listed, text: plan.texts[row]!.text };
}

function findingsIn(plan: CodingPlan, stored: Stored): CodingFindings & Pick<Results, "counts"> {
  const drafted = stored.kept<Drafted>("codebook");
  const { codebook = null, warnings = [] } = drafted ?? {};
  const rows = [...stored.rows<CodedRow>("codes")];
  if (!codebook || rows.length === 0) {
    const status: Status = codebook ? "valid" : drafted ? "invalid" : "pending";
    return {
      codebook,
      shares: [],
      agreement: [],
      unreliable: [],
      examples: [],
      warnings,
      counts: countStatuses([{ status }]),
    };
  }
  const codings = rows.map((row) => row.code_list);
  const compared = plan.human && codeAgreement(codings, plan.human, codebook);
  const examples = codebook.codes.flatMap(({ name: code }) => {
    const coded = rows.filter((row) => row.code_list?.includes(code)).slice(0, EXAMPLES_PER_CODE);
    return coded.map(({ text, text_id }) => ({ code, text, text_id }));
  });
  return {
    codebook,
    examples,
    counts: countStatuses(rows),
    shares: codeShares(codings, codebook, plan.fields, plan.shares),
    agreement: compared?.estimates ?? [],
    unreliable: compared?.unreliable ?? [],
    warnings: [...warnings, ...(compared?.warnings ?? [])],
  };
}

export const codingKind: Kind<CodingSpec, CodingPlan, Results & { codebook: Codebook | null }, typeof prompts> = {
  label: "Text coding",
  schema: codingSchema,
  prompts,
  disclose: discloseCoding,
  prepare: prepareCoding,
  models: () => [],
  labelsOnly: (plan) => !plan.synthetic,

  maxCalls({ texts, codebook, draft_only }) {
    const drafting = codebook ? 0 : maxSynthesisCalls(Math.min(DRAFT_SAMPLE, texts.length));
    return (drafting + (draft_only ? 0 : maxCodingCalls(texts.length))) / MAX_ATTEMPTS;
  },

  tables({ fields, codebook }) {
    const flags = codebook?.codes.map(({ name }) => flagColumn(name)) ?? [];
    const columns = ["text_id", ...Object.keys(fields[0]!), "text", "status", "codes", ...flags, "response_text"];
    return { codes: [...new Set(columns)], codebook: ["name", "definition", "examples"] };
  },

  async conduct(plan, run) {
    const drafted = await codebookOf(plan, run);
    run.keep("codebook", drafted);
    const book = drafted.codebook;
    for (const [order, { examples = [], ...code }] of (book?.codes ?? []).entries()) {
      run.add("codebook", order, { ...code, examples: examples.join("\n") });
    }
    if (!book || plan.draft_only) return;
    const coded = await applyCodebook(plan.texts, book, run.runner, { key: [run.seed], prompts: run.prompts.coding });
    for (const [row, each] of coded.entries()) run.add("codes", row, rowFor(plan, book, each, row));
  },

  analyse(plan, stored) {
    const { counts, codebook, shares, agreement, warnings } = findingsIn(plan, stored);
    return { counts, estimates: [...shares, ...agreement], codebook, warnings };
  },

  report: (plan, _, stored) => codingReport(findingsIn(plan, stored)),
};
