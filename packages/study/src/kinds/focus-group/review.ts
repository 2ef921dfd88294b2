import { resolve } from "node:path";
import type { Synthesis } from "@sondage/coding";
import { type Analysis, InputError } from "@sondage/core";
import { analyseTranscripts, type Transcript, type TranscriptAnalysis } from "@sondage/focus-group";
import { type Report, sourceNotice, sourceOfRun, transcriptReport } from "@sondage/report";
import { replaceFile, writeTable } from "@sondage/tables";
import { type FileAnalysis, type FileOptions, reportHead } from "../../file/analysis.ts";
import { type Files, filesIn } from "../../file/files.ts";
import { runNamed } from "../../run/folder.ts";
import { withRun } from "../../run/saved.ts";
import { type Marks, marksOf } from "../../run/summary.ts";
import { writeReport } from "../../write-report.ts";
import { type ImportSpec, importTranscripts, moderatorFact } from "./import.ts";
import { turnRows, UTTERANCE_COLUMNS } from "./tables.ts";

const FORMAT_VERSION = 1;

interface Material {
  groups: Transcript[];
  synthesis: Synthesis | null;
  marks: Marks;
  head: Partial<Report>;
  warnings: string[];
}

function fromRun(folder: string): Promise<Material> {
  return withRun(folder, (run) => {
    const { groups = [], synthesis = null } = run.stored.kept<Partial<Material>>("discussion") ?? {};
    if (groups.length === 0) throw new InputError(`${folder} holds no discussion. Name a focus group's run.`);
    const marks = marksOf(run);
    const warnings = run.ending.unanswered > 0 ? ["The run is unfinished. Run its study again for the rest."] : [];
    return { groups, synthesis, marks, head: { title: run.study.title, source: sourceOfRun(marks) }, warnings };
  });
}

async function fromFile(spec: ImportSpec, files: Files): Promise<Material> {
  const imported = await importTranscripts(spec, files);
  const { marks, transcripts: groups, warnings } = imported;
  return { groups, synthesis: null, marks, head: { facts: [moderatorFact(imported)] }, warnings };
}

export interface ReviewOptions extends ImportSpec, FileOptions {
  /** A file to write: the turns with the analysis (.md, .html, .txt, .json), or the turns alone (any table). */
  out?: string;
}

export type Review = FileAnalysis<Analysis & TranscriptAnalysis & { format_version: number }>;

async function exportTo(path: string, { result, report }: Review, { groups, marks }: Material): Promise<void> {
  if (/\.(html|md|txt)$/i.test(path)) return writeReport(path, report);
  const turns = turnRows(groups).map((row) => ({ ...row, ...marks }));
  if (/\.json$/i.test(path)) return replaceFile(path, `${JSON.stringify({ ...result, turns }, null, 2)}\n`);
  const columns = [...UTTERANCE_COLUMNS, ...Object.keys(marks)];
  await writeTable(path, turns, { columns, note: sourceNotice[report.source] ?? undefined });
}

export async function review({ out, root, ...spec }: ReviewOptions): Promise<Review> {
  const files = filesIn(".", root);
  if (out !== undefined && resolve(out) === resolve(spec.file)) {
    throw new InputError(`${out} is the transcript itself. Name another file to write.`);
  }
  const folder = runNamed(spec.file, files);
  const material = await (folder === undefined ? fromFile(spec, files) : fromRun(folder));
  const { groups, marks } = material;
  const analysis = analyseTranscripts(groups, material.synthesis);
  const warnings = [...material.warnings, ...analysis.warnings];
  const result = { format_version: FORMAT_VERSION, ...marks, ...analysis, estimates: [], warnings };
  const { facts, sections } = transcriptReport(analysis, groups);
  const head = { ...reportHead(spec.file, "Transcript analysis", result), ...material.head };
  const reviewed = { result, report: { ...head, facts: [...facts, ...(head.facts ?? [])], sections } };
  if (out !== undefined) await exportTo(files.path(out), reviewed, material);
  return reviewed;
}
