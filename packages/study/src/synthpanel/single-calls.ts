import { randomInt } from "node:crypto";
import { askUsable, InputError, isParked, type Runner } from "@sondage/core";
import { type Forecast, type OpenRunner, openRunner, type RunnerOptions } from "@sondage/llm";
import { panelFromAudience } from "@sondage/panels";
import { sourceOf } from "../file/document.ts";
import { fileOf } from "../packs/data-folder.ts";
import { savePersonaPack } from "../packs/persona-packs.ts";
import { defaultModel, modelResolver } from "./models.ts";
import { spendingOf } from "./view/spending.ts";

const REPLY_TOKENS = 4096;

export type CallOptions = Partial<Omit<RunnerOptions, "journal">>;

/** Does a small job whose replies are not worth a run folder. */
async function withRunner<T>(options: CallOptions, work: (runner: OpenRunner) => Promise<T>) {
  const { env = process.env, model = defaultModel(env) } = options;
  const warnings: string[] = [];
  const runner = await openRunner({ ...options, model: (await modelResolver(env, warnings))(model) });
  try {
    const value = await work(runner);
    const { usage, simulated, ...summary } = runner.summary();
    warnings.push(...summary.warnings.map(({ message }) => message));
    return { value, ...spendingOf(usage), model, synthetic: true, simulated, warnings };
  } catch (error) {
    throw isParked(error)
      ? new InputError(runner.summary().stopped?.message ?? error.message, { cause: error })
      : error;
  } finally {
    await runner.close();
  }
}

function sendPrompt(prompt: string, runner: Runner) {
  if (prompt.trim() === "") throw new InputError("The prompt is empty. Give some words to send.");
  const max_tokens = Math.min(REPLY_TOKENS, Math.floor(runner.describe().context_tokens / 2));
  const request = { kind: "chat" as const, messages: [{ role: "user" as const, content: prompt }], max_tokens };
  return askUsable(runner, { key: ["prompt"], request }, (value) => ({ value }));
}

/** What `askPrompt` would cost. It sends nothing. */
export async function forecastPrompt(prompt: string, options: CallOptions = {}): Promise<Forecast> {
  const { value } = await withRunner({ ...options, mode: "dry" }, async (runner) => {
    await sendPrompt(prompt, runner);
    return runner.summary().forecast!;
  });
  return value;
}

/** One prompt and its reply, with no persona. */
export async function askPrompt(prompt: string, options: CallOptions = {}) {
  const { value: outcome, ...about } = await withRunner(options, (runner) => sendPrompt(prompt, runner));
  if (outcome.status !== "valid") throw new InputError(`${about.model} gave no answer. ${outcome.problem}`);
  if (outcome.reply.finish === "length") about.warnings.push("The reply was cut off by the output limit.");
  return { response: outcome.value, ...about };
}

export interface PackOrder {
  product: string;
  audience: string;
  count: number;
  name?: string;
  id?: string;
}

/** Has a model write personas for an audience, and stores them as a pack. */
export async function generatePersonaPack(order: PackOrder, options: CallOptions = {}) {
  const { product, audience, count, id, name = `${product.slice(0, 60)} personas` } = order;
  // A bad id is refused before anything is paid for.
  if (id !== undefined) fileOf(".", id, "");
  if (count < 1 || count > 50) throw new InputError("A model writes 1 to 50 personas for a pack. Change --count.");
  const { value: panel, ...about } = await withRunner(options, (runner) =>
    panelFromAudience(`${audience}. They will be asked about: ${product}`, runner, { n: count, seed: randomInt(1e6) }),
  );
  const description = `${about.simulated ? "Simulated, synthetic" : "Synthetic"}: ${panel.origin.description}`;
  const pack = { name, description, personas: panel.personas.map(({ attributes }) => attributes) };
  const saved = await savePersonaPack(sourceOf(pack, "The written pack"), { id, env: options.env });
  return { ...saved, ...about, warnings: [...about.warnings, ...panel.warnings] };
}
