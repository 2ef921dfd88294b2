import type { Target } from "./resolve.ts";

/** What a family of models is known to need. Whatever is missing here is learned from the first replies. */
export interface Traits {
  /** The least reasoning that it accepts, for a model that would otherwise reason at length. */
  leastEffort?: string;
  /** It takes temperature, top_p and log-probabilities never, only with no reasoning, or only one of the first two. */
  sampling?: "never" | "without-reasoning" | "one";
  /** It accepts temperature and top_p, and does nothing with them. */
  ignoresSampling?: boolean;
  /** It reasons whatever it is told. */
  alwaysReasons?: boolean;
}

const reasons = { leastEffort: "low", alwaysReasons: true };

/** The first match counts. */
const FAMILIES: [RegExp, Traits][] = [
  [/^gpt-(6-astra|6\.[12]-sol)/, { ...reasons, sampling: "never" }],
  [/^gpt-(5\.\d|6)/, { leastEffort: "none", sampling: "without-reasoning" }],
  [/^(gpt-5|o[134])(-|$)/, { ...reasons, sampling: "never" }],
  [/^gpt-oss/, reasons],
  [/^claude-(haiku-4-5|\w+-4-[56])/, { sampling: "one" }],
  [/^claude-haiku-5/, { leastEffort: "none", sampling: "never" }],
  [/^claude-(sonnet|opus)-5-[5-9]/, { ...reasons, sampling: "never" }],
  [/^claude-/, { sampling: "never" }],
  [/^gemini-(4|3\.[89])/, { ...reasons, ignoresSampling: true }],
  [/^gemini-(3\.[67]|3\.5-flash-lite)/, { ignoresSampling: true }],
  [/^grok-4\.[5-9]/, reasons],
];

export function traitsOf({ model }: Target): Traits {
  const id = model.slice(model.lastIndexOf("/") + 1);
  return FAMILIES.find(([pattern]) => pattern.test(id))?.[1] ?? {};
}
