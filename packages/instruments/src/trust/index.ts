export { type Audit, audit, type ItemAudit } from "./audit.ts";
export * from "./benchmark/benchmark.ts";
export {
  type BenchmarkData,
  type BenchmarkReading,
  type HumanBenchmark,
  readBenchmark,
} from "./benchmark/human-shares.ts";
export { type Correction, correctSurvey } from "./correction/correct-survey.ts";
export { type CorrectedTable, type CorrectOptions, correct } from "./correction/correct-table.ts";
export type { Gain } from "./correction/corrected-rows.ts";
export * from "./correction/pilot.ts";
export { refuseToplines } from "./correction/pilot-answers.ts";
export type { Comparison } from "./fidelity/comparison.ts";
export type { MeasureName } from "./fidelity/measures.ts";
export * from "./fidelity/score.ts";
export type { Bounded } from "./fidelity/simulated.ts";
export type { SubgroupFidelity } from "./fidelity/subgroups.ts";
export * from "./power.ts";
export { type PretestSpec, pretestSchema, withControlArms, withProbes } from "./pretest/design.ts";
export type { Finding } from "./pretest/findings.ts";
export * from "./pretest/pretest.ts";
export * from "./pretest/probes.ts";
export * from "./pretest/prompts.ts";
export * from "./robustness/index.ts";
