import type { Condition } from "../spec/condition.ts";

/** A condition, or its value if that is the same for everyone. */
export type Rule = Condition | boolean;

function joined(key: "all" | "any", rules: Rule[]): Rule {
  const neutral = key === "all";
  if (rules.includes(!neutral)) return !neutral;
  const conditions = rules.flatMap((rule) => (typeof rule === "boolean" ? [] : (rule[key] ?? rule)));
  return conditions.length > 1 ? { [key]: conditions } : (conditions[0] ?? neutral);
}

export const allOf = (rules: Rule[]): Rule => joined("all", rules);
export const anyOf = (rules: Rule[]): Rule => joined("any", rules);
export const not = (rule: Rule): Rule => (typeof rule === "boolean" ? !rule : (rule.not ?? { not: rule }));

/** The `show_if` key of something that is shown to at least some people. */
export const showIf = (rule: Rule): { show_if?: Condition } => (typeof rule === "boolean" ? {} : { show_if: rule });
