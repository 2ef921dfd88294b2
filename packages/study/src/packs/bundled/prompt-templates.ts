const WHO = "You are {name}, aged {age}. Your occupation: {occupation}.";

/** Ends the default system prompt, and each bundled one. */
export const IN_CHARACTER =
  "You are taking part in an interview. Speak as this person, in the first person and in a few sentences. " +
  "Say what they would really think, also when that is doubt or indifference.";

const template = (...lines: string[]): string => [WHO, ...lines, "", IN_CHARACTER].join("\n");

/** Whole system prompts, in which `{field}` is any key of a persona. */
export const bundledPromptTemplates: Record<string, string> = {
  minimal: template(),
  current: template("Background: {background}", "Personality: {personality_traits}"),
  demo: template(
    "Background: {background}",
    "Education: {education_level}",
    "Income: {income_bracket}",
    "Where you live: {urban_rural}",
    "Politics: {political_leaning}",
  ),
  values: template("Background: {background}", "What you value: {core_values}", "How you decide: {decision_style}"),
};
