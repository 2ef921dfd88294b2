import {
  askUsable,
  blockedArm,
  checked,
  checkTemplate,
  counted,
  fill,
  fold,
  InputError,
  jsonIn,
  needAll,
  type Parsed,
  type Runner,
  range,
  type Simulator,
  textSchema,
  within,
} from "@sondage/core";
import { z } from "zod";
import type { FramedPanel } from "./frame.ts";
import { panelFromPersonas } from "./from-personas.ts";
import { panelPrompts, type WritingOptions } from "./prompts.ts";
import { sizeSchema } from "./schema.ts";

const writtenSchema = z.strictObject({
  name: z.string(),
  age: z.number(),
  occupation: z.string(),
  background: z.string(),
  personality_traits: z.array(z.string()),
});

type Written = z.infer<typeof writtenSchema>;

export const WRITTEN_FIELDS = Object.keys(writtenSchema.shape);

const { $schema: _, ...replySchema } = z.toJSONSchema(writtenSchema);

/** Asked the same thing many times, a model writes much the same person. Each request gets one of each, in balance. */
const NUDGES: Record<string, string[]> = {
  age: ["among its younger members", "of a middling age for it", "among its older members"],
  means: ["short of money", "getting by", "comfortably off"],
  outlook: ["sceptical", "easy-going", "enthusiastic", "cautious", "busy and indifferent"],
  initial: [..."ABCDEFGHJKLMNPRSTVW"],
};

export interface AudienceOptions extends WritingOptions {
  n: number;
  template?: string;
}

/**
 * Personas written by a model, one request each, so a larger `n` keeps and does not pay again for the earlier ones.
 * They show the model's idea of the audience, and are a sample of nobody.
 */
export async function panelFromAudience(
  audience: string,
  runner: Runner,
  options: AudienceOptions,
): Promise<FramedPanel> {
  const { seed = 0, model, template } = options;
  const n = checked(sizeSchema, options.n, "n");
  const described = checked(textSchema, audience, "audience");
  within(["template"], () => checkTemplate(template ?? "", WRITTEN_FIELDS, "The persona template"));
  const prompt = options.prompts?.persona ?? panelPrompts.persona;

  const outcomes = await needAll(runner, range(n), (position) => {
    const nudge = (name: string) => NUDGES[name]?.[blockedArm([seed, "audience", name], position, NUDGES[name].length)];
    const content = fill(prompt, (name) => (name === "audience" ? described : nudge(name)));
    return askUsable(
      runner,
      {
        key: [seed, "audience", position + 1],
        model,
        request: { kind: "chat", messages: [{ role: "user", content }], schema: replySchema, max_tokens: 300 },
        hint: { reply: (simulator) => JSON.stringify(simulatedPersona(simulator, described)) },
      },
      parseWritten,
    );
  });

  const written = outcomes.flatMap((outcome) => (outcome.status === "valid" ? [outcome.value] : []));
  if (written.length === 0) {
    throw new InputError(
      `The model wrote no usable persona in ${n} tries. Use a stronger model, or prepared personas.`,
    );
  }
  const panel = panelFromPersonas(written, { template });
  const lost = written.length < n ? [`The model wrote only ${written.length} usable personas of ${n}.`] : [];
  const description = `${counted(written.length, "persona")} written by ${runner.describe(model).model} for the audience "${described}".`;
  return {
    ...panel,
    origin: { kind: "generated", description, margins: {}, calibrated_on: [] },
    warnings: [
      "A model wrote these personas. They show its idea of the audience, and are not a sample of it.",
      ...lost,
      ...panel.warnings,
    ],
  };
}

/** Takes JSON, or the `Name: …` lines that small models write instead. */
function parseWritten(text: string): Parsed<Written> {
  const json = [jsonIn(text)].flat()[0];
  const pairs = typeof json === "object" && json !== null ? Object.entries(json) : labelledLines(text);
  const fields = new Map<string, unknown>(pairs.map(([name, value]) => [fold(name).replaceAll(" ", "_"), value]));
  const traits = fields.get("personality_traits") ?? fields.get("traits") ?? [];
  const { data } = writtenSchema.safeParse({
    name: fields.get("name"),
    age: Number.parseInt(String(fields.get("age")), 10),
    occupation: fields.get("occupation"),
    background: fields.get("background"),
    personality_traits: [traits].flat(),
  });
  if (data?.name.trim() && data.background.trim() && data.age > 0 && data.age < 120) return { value: data };
  return { problem: `Reply with one JSON object that has the keys ${WRITTEN_FIELDS.join(", ")}.` };
}

function labelledLines(text: string): [string, string][] {
  return text.split("\n").flatMap((line): [string, string][] => {
    const [label = "", ...rest] = line.replaceAll("*", "").split(":");
    return rest.length > 0 ? [[label.replace("-", ""), rest.join(":").trim()]] : [];
  });
}

function simulatedPersona({ random }: Simulator, audience: string): Written {
  const any = (options: string) => options.split("|")[Math.floor(random() * options.split("|").length)]!;
  const name = `${any("Ana|Ben|Chidi|Dara|Emil|Farah|Gus|Hana|Jon|Mei")} ${any("Adler|Boateng|Cruz|Dahl|Ito|Khan|Moss")}`;
  return {
    name,
    age: 22 + Math.floor(random() * 48),
    occupation: any("teacher|nurse|shop manager|bus driver|accountant|electrician|designer|care worker"),
    background: `Lives ${any("alone|with a partner|with family")} in ${any("a city|a suburb|a small town")}. One of: ${audience}`,
    personality_traits: [
      any("frugal|generous|practical"),
      any("curious|wary|patient"),
      any("direct|reserved|sociable"),
    ],
  };
}
