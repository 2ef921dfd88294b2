import type { McpServer, ServerContext } from "@modelcontextprotocol/server";
import { checked, isInputError, settingsSchema } from "@sondage/core";
import {
  askPrompt,
  extractSchemaNames,
  forecastExtension,
  forecastPrompt,
  forecastStudy,
  getInstrumentPack,
  getPersonaPack,
  namedPersonaSchema,
  type PanelRequest,
  prepareExtension,
  preparePanelJob,
  runExtension,
  runPanelJob,
  sourceOf,
  variablesSchema,
} from "@sondage/study";
import { z } from "zod";
import { FAILURE_THRESHOLD } from "../synthpanel/globals.ts";
import { extensionResult, runResult } from "./panel-results.ts";
import type { ServerSettings } from "./settings.ts";
import { maxCostKey, spend } from "./spending.ts";
import { ArgumentProblem, addTool } from "./tool.ts";

const MAX_PERSONAS = 100;
const MAX_QUESTIONS = 50;

export const mapping = z.record(z.string(), z.unknown());

export const personasKey = z
  .array(mapping)
  .describe("Each has a name, and may have age, occupation, background and personality_traits.");

const questionsKey = z.array(z.union([z.string(), mapping])).describe("Each is {text}, and may have follow_ups.");

const variableKeys = {
  vars: variablesSchema.optional().describe("Values for the {placeholders} in the questions."),
  allow_unresolved: z.boolean().optional().describe("Sends a {placeholder} that has no value as it stands."),
};

const modelKeys = {
  model: z.string().optional().describe("provider:id, an alias such as haiku or sonnet, or demo (offline, made up)."),
  temperature: settingsSchema.shape.temperature,
  top_p: settingsSchema.shape.top_p,
  ...maxCostKey,
};

const synthesisKeys = {
  synthesis: z.boolean().optional().describe("Summarise the answers. True by default; routing needs it."),
  synthesis_model: z.string().optional(),
  synthesis_prompt: z.string().optional().describe("Replaces the analyst's instruction."),
};

const pollKeys = {
  ...modelKeys,
  ...synthesisKeys,
  response_schema: mapping.optional().describe("A JSON Schema that every answer must fit."),
  ...variableKeys,
  resume: z.string().optional().describe("The result_id of the same call, if it was cut short. Nothing is paid twice."),
};

const panelKeys = {
  personas: personasKey.optional(),
  pack_id: z.string().optional().describe("A persona pack, whose personas follow any inline ones."),
  questions: questionsKey.optional(),
  instrument: mapping.optional().describe("{questions} or {rounds}, with routes. It beats questions."),
  instrument_pack: z
    .string()
    .optional()
    .describe("An instrument pack. It beats instrument. Set its variables in vars."),
  ...pollKeys,
  extract_schema: z
    .union([z.string(), mapping])
    .optional()
    .describe(`Records each answer in a JSON Schema too, or in one of: ${extractSchemaNames.join(", ")}.`),
  synthesis_temperature: modelKeys.temperature,
  persona_models: z.record(z.string(), z.string()).optional().describe("A model for each named persona."),
  models: z.array(z.string()).optional().describe("With two or more, everyone answers on each."),
  variants: z.int().optional().describe("From 0 to 20 rewrites of each persona, to see how robust the answers are."),
};

type PanelArguments = z.output<z.ZodObject<typeof panelKeys>>;

function need(condition: unknown, problem: string): asserts condition {
  if (!condition) throw new ArgumentProblem(problem);
}

function checkQuestions(questions: unknown[] | undefined): void {
  need(questions?.length, "There are no questions. Give at least one.");
  need(questions.length <= MAX_QUESTIONS, `Give at most ${MAX_QUESTIONS} questions in one call.`);
}

async function personasOf({ personas = [], pack_id }: PanelArguments): Promise<PanelRequest["personas"]> {
  const all = [...personas, ...(pack_id === undefined ? [] : (await getPersonaPack(pack_id)).personas)];
  need(all.length > 0, "There are no personas. Give personas or a pack_id.");
  need(all.length <= MAX_PERSONAS, `Give at most ${MAX_PERSONAS} personas. A larger panel goes with run_study.`);
  try {
    return checked(z.array(namedPersonaSchema), all, "personas");
  } catch (error) {
    throw isInputError(error) ? new ArgumentProblem(error.message) : error;
  }
}

async function requestOf(args: PanelArguments, settings: ServerSettings): Promise<PanelRequest> {
  const { instrument_pack, questions, models = [], variants = 0, extract_schema } = args;
  need(variants >= 0 && variants <= 20, "variants must be from 0 to 20.");
  const isKnown = typeof extract_schema !== "string" || extractSchemaNames.includes(extract_schema);
  need(isKnown, `There is no extract_schema "${extract_schema}". Use one of: ${extractSchemaNames.join(", ")}.`);
  const personas = await personasOf(args);
  const instrument = instrument_pack === undefined ? args.instrument : await getInstrumentPack(instrument_pack);
  if (!instrument) checkQuestions(questions);
  const title = instrument_pack ?? "Panel";
  return {
    ...{ ...args, title, personas, failure_threshold: FAILURE_THRESHOLD },
    instrument: sourceOf(instrument ?? { questions }, instrument_pack ?? "The instrument"),
    model: args.model ?? models[0] ?? settings.model,
    models: models.length > 1 ? models : undefined,
  };
}

export function addPanelTools(server: McpServer, settings: ServerSettings): void {
  async function runPanel(args: PanelArguments, context: ServerContext): Promise<object> {
    const job = await preparePanelJob(await requestOf(args, settings), { resume: args.resume });
    const order = { ...args, forecast: await forecastStudy(job.study, { out: job.folder }) };
    const outcome = await spend(order, settings, context, (options) => runPanelJob(job, options));
    return runResult(outcome, (args.instrument_pack ?? args.instrument) !== undefined);
  }

  addTool(server, "run_prompt", {
    description: "Send one prompt to a model, with no persona.",
    effect: "spends",
    input: { prompt: z.string(), ...modelKeys },
    async run({ prompt, model = settings.model, temperature, top_p, max_cost }, context) {
      const asked = { model, settings: { temperature, top_p } };
      const order = { max_cost, forecast: await forecastPrompt(prompt, asked) };
      return spend(order, settings, context, (options) => askPrompt(prompt, { ...options, ...asked }));
    },
  });
  addTool(server, "run_panel", {
    description:
      "Interview language-model personas, each in a private conversation, and summarise what they say. Give personas " +
      "or pack_id, and questions, instrument or instrument_pack. The answers are synthetic: they are not people's.",
    effect: "spends",
    input: panelKeys,
    run: runPanel,
  });
  addTool(server, "run_quick_poll", {
    description: "Put one question to some language-model personas, and summarise their synthetic answers.",
    effect: "spends",
    input: { question: z.string(), personas: personasKey, ...pollKeys },
    run({ question, ...args }, context) {
      need(question.trim(), "The question is empty.");
      return runPanel({ ...args, questions: [question] }, context);
    },
  });
  addTool(server, "extend_panel", {
    description:
      "Ask a saved panel one more round, in the conversations that its personas had. Only the new round is paid for. " +
      "The run keeps its own models and synthesis settings.",
    effect: "spends",
    input: {
      result_id: z.string(),
      questions: questionsKey,
      ...variableKeys,
      model: modelKeys.model,
      ...synthesisKeys,
      ...maxCostKey,
    },
    async run(args, context) {
      checkQuestions(args.questions);
      const job = await prepareExtension(args.result_id, args.questions, args);
      const order = { ...args, forecast: await forecastExtension(job.folder, job.questions) };
      return extensionResult(await spend(order, settings, context, (options) => runExtension(job, options)));
    },
  });
}
