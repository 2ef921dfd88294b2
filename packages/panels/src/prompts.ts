/** The wording of every request that this package makes. */
export const panelPrompts = {
  persona: `Invent one realistic person who belongs to this audience:

{audience}

Others in the audience are being invented separately, so avoid its most obvious member. As far as the audience allows, this one is {age}, {means} and {outlook}. Their first name starts with {initial}.

Reply with one JSON object and nothing else. Its keys are "name", "age" (a number), "occupation", "background" (two sentences on their life and circumstances) and "personality_traits" (a list of three words).`,
  variant: `Here is a description of a person:

{persona}

Rewrite the description. {change} Keep every other fact, and the same length and format. Reply with the new description and nothing else.`,
  variant_wording: "Say the same things in different words.",
  variant_trait: "Give the person one personality trait that differs a little from those stated or implied.",
  variant_mood: "Add one sentence on a passing mood that the person is in today.",
  variant_demographics: "Change one demographic detail to a neighbouring value, such as an age a few years apart.",
};

export type PanelPrompts = typeof panelPrompts;

/** What the steps that call a model have in common. */
export interface WritingOptions {
  seed?: number;
  /** The runner's own when absent. */
  model?: string;
  prompts?: Partial<PanelPrompts>;
}
