export { checkBatches } from "./batch/check.ts";
export { type DoctorReport, doctor, type ModelCheck, type ProviderCheck } from "./doctor.ts";
export type { StoredCall } from "./journal/calls.ts";
export { type Journal, openJournal } from "./journal/journal.ts";
export type { RowWriter } from "./journal/rows.ts";
export { JOURNAL_FORMAT } from "./journal/store.ts";
export {
  type CatalogOptions,
  configPath,
  type Env,
  loadCatalog,
  readConfig,
  registerProvider,
} from "./models/catalog.ts";
export { listProviders, type ProviderStatus } from "./models/endpoint.ts";
export { type Price, priceSchema } from "./models/prices.ts";
export type { ProviderDefinition } from "./models/providers.ts";
export { resolveModel } from "./models/resolve.ts";
export { openRunner } from "./runner/open.ts";
export type { Mode, RunnerOptions } from "./runner/options.ts";
export type { OpenRunner } from "./runner/runner.ts";
export type * from "./runner/summary.ts";
export type { ModelUse } from "./runner/use.ts";
export { ConcurrencyWindow } from "./schedule/window.ts";
export { type Tally, tally, type UsageFigures, type UsageReport, usageReport } from "./usage.ts";
export type { RunWarning } from "./warning.ts";
export { directTransport } from "./wire/direct.ts";
export type { Allowance, Answer, Delivery, Fault, Job, Transport } from "./wire/transport.ts";
