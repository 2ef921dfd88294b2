import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

const CLOSING =
  "Then report the themes, how many personas voiced each, and where they disagreed. " +
  "Say plainly that the answers came from language-model personas, and name what should be checked with people.";

/** A request to the host: who should be on the panel, and what to ask them. */
function brief(aim: string, panel: string, questions: string[], more: string[] = []) {
  const steps = [
    aim,
    `Write ${panel}. Give each a name, age, occupation, background and personality_traits, and include a sceptic.`,
    `Call run_panel with them, and with questions that ask, without leading:\n${questions.map((each) => `- ${each}`).join("\n")}`,
    ...more,
    CLOSING,
  ];
  return { messages: [{ role: "user" as const, content: { type: "text" as const, text: steps.join("\n\n") } }] };
}

// The protocol carries every argument of a prompt as text.
export function addPrompts(server: McpServer): void {
  server.registerPrompt(
    "focus_group",
    {
      description: "Hear a varied panel's views on a topic.",
      argsSchema: z.object({
        topic: z.string(),
        num_personas: z.string().optional().describe("5 by default."),
        follow_up: z.string().optional().describe("true (the default) or false."),
      }),
    },
    ({ topic, num_personas, follow_up = "" }) =>
      brief(
        `Find out what a panel thinks of this topic: ${topic}`,
        `${num_personas || 5} personas who would see it differently`,
        ["for their first reaction", "where it would touch their everyday life", "what risks and openings they see"],
        /^(false|no|0)$/i.test(follow_up)
          ? []
          : ["Give each question one entry in follow_ups that asks for an example."],
      ),
  );
  server.registerPrompt(
    "name_test",
    {
      description: "Compare candidate names for a product or company.",
      argsSchema: z.object({ names: z.string().describe("Separated by commas."), context: z.string().optional() }),
    },
    ({ names, context }) =>
      brief(
        `Test these candidate names: ${names}${context ? `\nThey are for: ${context}` : ""}`,
        "5 personas who might come across the name",
        [
          "what each name brings to mind",
          "which is their favourite, and why",
          "whether any is confusing or hard to say",
        ],
      ),
  );
  server.registerPrompt(
    "concept_test",
    {
      description: "See how an audience takes to an idea.",
      argsSchema: z.object({ concept: z.string(), target_audience: z.string().optional() }),
    },
    ({ concept, target_audience }) =>
      brief(
        `Test this concept: ${concept}`,
        `5 varied personas${target_audience ? ` from this audience: ${target_audience}` : ""}`,
        [
          "whether it meets a need that they have",
          "what would make them try it",
          "what would hold them back",
          "what they would expect it to cost",
        ],
      ),
  );
}
