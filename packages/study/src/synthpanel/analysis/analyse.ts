import { existsSync } from "node:fs";
import { basename, extname } from "node:path";
import type { Env } from "@sondage/llm";
import { isPlainId } from "../../packs/data-folder.ts";
import { getPanelResult, readResultFile } from "../results.ts";
import { type Closed, clustersOf, convergenceOf } from "./across.ts";
import { analyseQuestion, isClosed } from "./question.ts";
import { recordsIn } from "./records.ts";

/** Counts and tests the answers of a saved result, or of a JSON file. It makes no call. */
export async function analysePanelResult(idOrFile: string, env?: Env) {
  const isFile = existsSync(idOrFile) || !isPlainId(idOrFile) || idOrFile.endsWith("json");
  const stored = await (isFile ? readResultFile(idOrFile) : getPanelResult(idOrFile, env));
  const { questions, models, personas, weights, simulated } = recordsIn(stored, idOrFile);
  const warnings: string[] = [];
  const warn = (message: string): void => void warnings.push(message);
  const per_question = questions.map((question, question_index) => ({
    question_index,
    ...analyseQuestion(question, weights, (message) => warn(`Q${question_index + 1}: ${message}`)),
  }));
  const closed: Closed = [...questions.entries()].filter(([, question]) => isClosed(question));
  return {
    result_id: String(stored.id ?? stored.result_id ?? basename(idOrFile, extname(idOrFile))),
    synthetic: true,
    simulated,
    persona_count: personas,
    question_count: questions.length,
    model: String(stored.model ?? models[0]),
    is_multi_model: models.length > 1,
    per_question,
    convergence: convergenceOf(closed, models, warn),
    clusters: clustersOf(closed, warn),
    warnings,
  };
}

export type PanelAnalysis = Awaited<ReturnType<typeof analysePanelResult>>;
