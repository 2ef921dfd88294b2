import type { CallToolResult, McpServer, ServerContext } from "@modelcontextprotocol/server";
import { InputError, isInputError, suggest } from "@sondage/core";
import { z } from "zod";

/** A slip in the arguments, which synthpanel's clients expect as an ordinary result with an `error` field. */
export class ArgumentProblem extends InputError {}

const EFFECTS = {
  reads: { readOnlyHint: true, openWorldHint: false },
  writes: { readOnlyHint: false, destructiveHint: true, openWorldHint: false },
  spends: { readOnlyHint: false, destructiveHint: false, openWorldHint: true },
};

export interface Tool<Shape extends z.ZodRawShape> {
  description: string;
  effect: keyof typeof EFFECTS;
  input: Shape;
  /** A result with an `error` is a failure, whatever else it holds. */
  run(args: z.output<z.ZodObject<Shape>>, context: ServerContext): Promise<object>;
}

/**
 * What clients of Python servers get away with: `null` or "" for an argument that they leave out, and a list, mapping,
 * number or switch that comes as JSON text.
 */
function tidied(args: unknown, input: z.ZodRawShape): object {
  const entries = Object.entries(args ?? {}).flatMap(([key, value]) => {
    const fits = (each: unknown) => Object.hasOwn(input, key) && z.safeParse(input[key]!, each).success;
    if (value === null || (value === "" && fits(undefined))) return [];
    if (typeof value !== "string") return [[key, value]];
    const parsed = asJson(value);
    return [[key, parsed !== undefined && typeof parsed !== "string" && fits(parsed) ? parsed : value]];
  });
  return Object.fromEntries(entries);
}

function asJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const reply = (value: object, isError: boolean): CallToolResult => ({
  content: [{ type: "text", text: JSON.stringify(value) }],
  ...(isError && { isError }),
});

/** Later releases of synthpanel take these, and they change nothing here. */
const TOLERATED = ["use_sampling", "decision_being_informed"];

/** A misspelt `vars` or `max_cost` would otherwise pay for something that nobody asked for. */
function refuseUnknown(args: object, known: string[]): void {
  const stranger = Object.keys(args).find((key) => !known.includes(key) && !TOLERATED.includes(key));
  if (stranger !== undefined) throw new InputError(`There is no argument "${stranger}". ${suggest(stranger, known)}`);
}

/** Registers a tool whose result is JSON in a text block. */
export function addTool<Shape extends z.ZodRawShape>(server: McpServer, name: string, tool: Tool<Shape>): void {
  const inputSchema = z.preprocess((args) => tidied(args, tool.input), z.looseObject<z.ZodRawShape>(tool.input));
  const config = { description: tool.description, inputSchema, annotations: EFFECTS[tool.effect] };
  server.registerTool(name, config, async (args, context) => {
    try {
      if (tool.effect !== "reads") refuseUnknown(args, Object.keys(tool.input));
      const result = await tool.run(args as z.output<z.ZodObject<Shape>>, context);
      return reply(result, "error" in result && result.error !== undefined);
    } catch (error) {
      if (!isInputError(error)) throw error;
      return reply({ error: error.message }, !(error instanceof ArgumentProblem));
    }
  });
}
