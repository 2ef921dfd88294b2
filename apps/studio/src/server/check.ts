import { resolve } from "node:path";
import { blocksToHtml, compositionChart } from "@sondage/report";
import { FileError, type Inspection, inspectStudy } from "@sondage/study";
import { type StudyNames, versionOf } from "./study-files.ts";
import type { Workspace } from "./workspace.ts";

const SAMPLE_PERSONAS = 12;

export interface Problem {
  /** As if the questionnaire were written in the study. */
  path: (string | number)[];
  message: string;
  line?: number;
  /** It is in the questionnaire's own file. */
  apart?: boolean;
}

export interface PanelView {
  description: string;
  chart: string;
  personas: string[];
  attributes: string[];
  warnings: string[];
}

export interface Check {
  /** Of the files that were checked. */
  version: string;
  problems: Problem[];
  panel?: PanelView;
}

function panelView({ origin, composition, personas, warnings }: NonNullable<Inspection["panel"]>): PanelView {
  const sample = personas.slice(0, SAMPLE_PERSONAS);
  return {
    description: origin.description,
    chart: composition.rows.length > 0 ? blocksToHtml([compositionChart(composition)]) : "",
    personas: sample.map(({ text }) => text),
    attributes: [...new Set(sample.flatMap(({ attributes }) => Object.keys(attributes)))],
    warnings,
  };
}

/** A fault in a file that the forms do not edit has no field, so its message names the file and the place. */
function placed({ problems, file }: Inspection, questionnaire: string | undefined): Problem[] {
  const own = problems as Problem[];
  if (file === undefined) return own;
  if (file !== questionnaire) return [{ path: [], message: new FileError(file, problems).message }];
  return own.map(({ path, ...rest }) => ({
    ...rest,
    path: path[0] === "instrument" ? path : ["instrument", ...path],
    apart: true,
  }));
}

/** What keeps a study from running, or else who would answer it. */
export async function checkStudy(workspace: Workspace, names: StudyNames): Promise<Check> {
  const { root } = workspace;
  const version = await versionOf(workspace, names);
  const inspection = await inspectStudy(workspace.path(names.study), { root });
  const problems = placed(inspection, names.questionnaire && resolve(root, names.questionnaire));
  return {
    version,
    problems: problems.map((each) => ({ ...each, message: workspace.shorten(each.message) })),
    panel: inspection.panel && panelView(inspection.panel),
  };
}
