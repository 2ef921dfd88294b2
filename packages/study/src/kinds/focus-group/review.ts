import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Synthesis } from "@sondage/coding";
import { InputError } from "@sondage/core";
import { analyseTranscripts, type Transcript } from "@sondage/focus-group";
import { type Fact, type Report, sourceNotice, sourceOfRun, transcriptReport } from "@sondage/report";
import { replaceFile, writeTable } from "@sondage/tables";
import { filesIn } from "../../file/files.ts";
import { withRun } from "../../run/saved.ts";
import { marksOf } from "../../run/summary.ts";
import { writeReport } from "../../write-report.ts";
import { type ImportSpec, importTranscripts, moderatorFact } from "./import.ts";
import { turnRows, UTTERANCE_COLUMNS } from "./tables.ts";

const FORMAT_VERSION = 1;

interface Material {
  title: string;
  source: Report["source"];
  groups: Transcript[];
  synthesis: Synthesis | null;
  facts: Fact[];
  warnings: string[];
}

function fromRun(folder: string): Promise<Material> {
  return withRun(folder, (run) => {
    const discussion = run.stored.kept<Pick<Material, "groups" | "synthesis">>("discussion");
    if (!discussion?.groups.length) throw new InputError(`${folder} holds no discussion. Name a focus group's run.`);
    return { ...discussion, title: run.study.title, source: sourceOfRun(marksOf(run)), facts: [], warnings: [] };
  });
}

async function fromFile(spec: ImportSpec, root?: string): Promise<Material> {
  const imported = await importTranscripts(spec, filesIn(".", root));
  const { source, transcripts: groups, warnings } = imported;
  return { title: basename(spec.file), source, groups, synthesis: null, facts: [moderatorFact(imported)], warnings };
}

export interface ReviewOptions extends ImportSpec {
  /** A file to write: the report (.html, .md, .txt), the turns and the analysis (.json), or the turns (any table). */
  out?: string;
  /** No path may lead outside this folder. */
  root?: string;
}

export interface Review {
  data: object;
  report: Report;
}

export async function review({ out, root, ...spec }: ReviewOptions): Promise<Review> {
  const files = filesIn(".", root);
  const isFolder = statSync(files.path(spec.file), { throwIfNoEntry: false })?.isDirectory();
  const material = await (isFolder ? fromRun(spec.file) : fromFile(spec, root));
  const { title, source, groups } = material;
  const analysis = analyseTranscripts(groups, material.synthesis);
  const warnings = [...material.warnings, ...analysis.warnings];
  const { facts, sections } = transcriptReport(analysis, groups);
  const report = {
    title,
    kind: "Transcript analysis",
    source,
    facts: [...facts, ...material.facts],
    warnings,
    sections,
  };
  const marks = { synthetic: source === "synthetic" || source === "simulated", simulated: source === "simulated" };
  const data = { format_version: FORMAT_VERSION, title, ...marks, ...analysis, estimates: [], warnings };
  if (out === undefined) return { data, report };

  const path = files.path(out);
  if (resolve(path) === resolve(spec.file)) throw new InputError(`${out} is the transcript itself. Name another file.`);
  const turns = turnRows(groups).map((row) => ({ ...row, ...marks }));
  if (/\.(html|md|txt)$/i.test(path)) await writeReport(path, report);
  else if (/\.json$/i.test(path)) await replaceFile(path, `${JSON.stringify({ ...data, turns }, null, 2)}\n`);
  else
    await writeTable(path, turns, {
      columns: [...UTTERANCE_COLUMNS, ...Object.keys(marks)],
      note: sourceNotice[source] ?? undefined,
    });
  return { data, report };
}
