import { checked, textSchema } from "@sondage/core";
import { z } from "zod";
import { guideSchema } from "./guide.ts";

const LARGEST_GROUP = 30;

const count = (most: number) => z.int().min(1).max(most);

const experimentSchema = z
  .strictObject({
    id: textSchema.describe("The experiment's name in the results."),
    group: count(1000).default(1).describe("The group to replay, by its number."),
    turn: count(100_000).optional().describe("The turn to change, by its number in the transcript."),
    question: count(100).optional().describe("In place of turn: the guide's question to change, counted from 1."),
    text: textSchema.describe("What is said instead."),
    cut: count(100_000).optional().describe("The last turn to keep. By default, the changed one."),
    speaker: textSchema.optional().describe("Who speaks first after the cut. By default the flow decides."),
    replies: count(200).default(3).describe("How many participant turns each replay runs for."),
    replicates: z.int().min(2).max(500).default(10).describe("Replays of each version."),
    mentions: z.array(textSchema).default([]).describe("Words or phrases to look for in the replies."),
  })
  .refine((given) => (given.turn === undefined) !== (given.question === undefined), "Give either turn or question.");

export const focusGroupSchema = z.strictObject({
  topic: textSchema.describe("What is discussed, worded to follow the word 'about'."),
  purpose: textSchema.optional().describe("What you want to learn. Only the moderator and the analyst are told."),
  guide: guideSchema
    .optional()
    .describe("A list of questions, or each phase with its texts or a count. Drafted from the topic when absent."),
  groups: count(100).default(1).describe("How many groups, each of different people. With segment_by: per segment."),
  segment_by: textSchema.optional().describe("An attribute of the panel. Each of its levels meets separately."),
  size: count(LARGEST_GROUP).optional().describe("People in a group. By default everyone, or 6 if that is over 12."),
  flow: z.enum(["desire_based", "round_robin", "probabilistic"]).default("desire_based").describe("Who speaks next."),
  replies: count(50).default(3).describe("The most replies to a question, before probes and invitations."),
  probes: z.int().min(0).max(5).default(1).describe("The most follow-up questions to each question."),
  invitations: z.int().min(0).max(5).default(1).describe("The most quiet people invited in on each question."),
  min_desire: z.number().min(0).max(10).default(3).describe("desire_based: below this wish, people stay silent."),
  propensities: z
    .record(z.string(), z.number().positive())
    .default({})
    .describe("probabilistic: how talkative each person is, by name or persona id; 1 when absent."),
  recovery: z.number().gt(0).max(1).default(0.1).describe("probabilistic: the share of it regained each turn."),
  stances: z
    .array(textSchema)
    .max(20)
    .default([])
    .describe("Statements that each person rates in private, before and after the discussion."),
  experiments: z.array(experimentSchema).max(20).default([]).describe("Replays with one message changed."),
  moderator: z
    .strictObject({
      model: textSchema.optional().describe("Its own model, which also drafts the guide and finds the themes."),
      rules: textSchema.optional().describe("Replaces its standing rules."),
      rephrase: z.boolean().default(false).describe("Lets it put each question in its own words."),
    })
    .prefault({})
    .describe("How the moderator behaves."),
  rules: textSchema.optional().describe("Replaces the participants' standing rules."),
  ai_disclosure: z
    .enum(["admit", "conceal", "none"])
    .default("admit")
    .describe("What to say if asked about being an AI."),
  message_mode: z
    .enum(["roleflip", "flat"])
    .default("roleflip")
    .describe("roleflip sends a person's own turns as assistant messages; flat sends one user message."),
  themes: z.boolean().default(true).describe("Whether to find themes, with checked quotations, at the end."),
});

export type FocusGroupSpec = z.output<typeof focusGroupSchema>;
export type Experiment = FocusGroupSpec["experiments"][number];

/** A checked specification, with its defaults filled in. */
export function focusGroup(given: z.input<typeof focusGroupSchema>): FocusGroupSpec {
  return checked(focusGroupSchema, given, "The focus group");
}
