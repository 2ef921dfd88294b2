import { basename } from "node:path";
import {
  type CorrectedTable,
  type CorrectOptions,
  correct,
  type PowerPlan,
  type PowerSpec,
  planPower,
} from "@sondage/instruments";
import { correctedTableReport, powerReport, type Report } from "@sondage/report";
import { filesIn } from "../file/files.ts";

/** Corrects a column of predictions in any table. No path may lead outside `root`. */
export async function correctFile(
  path: string,
  options: CorrectOptions & { root?: string },
): Promise<{ result: CorrectedTable; report: Report }> {
  const result = correct(await filesIn(".", options.root).table(path), options);
  return { result, report: correctedTableReport(result, basename(path)) };
}

export function planStudy(spec: PowerSpec): { result: PowerPlan; report: Report } {
  const result = planPower(spec);
  return { result, report: powerReport(result) };
}
