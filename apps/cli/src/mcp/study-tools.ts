import { relative, resolve } from "node:path";
import type { McpServer } from "@modelcontextprotocol/server";
import { InputError, suggest } from "@sondage/core";
import {
  analyseRun,
  confine,
  defaultRunFolder,
  findRunFolder,
  forecastStudy,
  journalPath,
  listRuns,
  marksOf,
  parseSource,
  readStudy,
  reportPath,
  runStudy,
  type SavedRun,
  type Summary,
  shortHash,
  sourceOf,
  studyFrom,
  templateNamed,
  templates,
  troubleWith,
  withRun,
} from "@sondage/study";
import { z } from "zod";
import { compact, pageKeys, pageOf } from "./compact.ts";
import { mapping } from "./panel-tools.ts";
import type { ServerSettings } from "./settings.ts";
import { maxCostKey, spend } from "./spending.ts";
import { ArgumentProblem, addTool } from "./tool.ts";

const SHOWN_REQUESTS = 2;
const REST = 'Page through the rest with get_run: table "estimates", or one of "tables", with offset and limit.';

const PRICE_IGNORED = "The study's price is not used here. Only published prices count, and the user's config file.";

const studyKeys = {
  path: z.string().optional().describe("A study file in the workspace."),
  study: z.union([z.string(), mapping]).optional().describe("In place of path: the study as YAML text or an object."),
  model: z.string().optional().describe("In place of the study's own; demo is offline and makes its answers up."),
  seed: z.int().optional(),
  out: z
    .string()
    .optional()
    .describe("The run folder. By default the same study always has the same one, and resumes."),
};

const inside = (workspace: string, path: string): string => confine(workspace, resolve(workspace, path), path);

/** A run folder that stays within the workspace, as its journal does. */
function ownFolder(workspace: string, folder: string): string {
  confine(workspace, journalPath(folder), "The run folder");
  return confine(workspace, folder, "The run folder");
}

async function studyOf({ path, study, model, seed, out }: z.output<z.ZodObject<typeof studyKeys>>, root: string) {
  if ((path === undefined) === (study === undefined)) throw new ArgumentProblem("Give either path or study.");
  const file = inside(root, path ?? `study-${shortHash([study, model, seed]).slice(0, 8)}.yaml`);
  const inline = typeof study === "string" ? parseSource(study, file) : sourceOf(study, file);
  const options = { root, model, seed };
  const read = await (path === undefined ? studyFrom(inline, options) : readStudy(file, options));
  // A client that set the price would set what the cap counts.
  const { price, ...spec } = read.spec;
  return {
    study: { ...read, spec },
    notice: price && PRICE_IGNORED,
    folder: ownFolder(root, out === undefined ? defaultRunFolder(file) : inside(root, out)),
  };
}

/** The overall estimates come first, so that they are the last to be cut. */
const overallFirst = ({ estimates }: Summary) =>
  estimates.toSorted((a, b) => Number(a.group !== null) - Number(b.group !== null));

function summaryOf({ folder, kind, study }: SavedRun, summary: Summary, workspace: string): object {
  const tables = Object.keys(kind.tables(study.plan));
  const where = { run: relative(workspace, folder) || ".", report: reportPath(folder), tables };
  return compact({ ...where, ...summary, estimates: overallFirst(summary) }, REST);
}

function tableOf(run: SavedRun, table: string, page: { offset: number; limit: number }): object {
  const { summary } = table === "estimates" ? analyseRun(run) : { summary: undefined };
  const about = { table, ...marksOf(run), offset: page.offset };
  if (summary) return { ...about, total: summary.estimates.length, rows: pageOf(overallFirst(summary), page) };
  const tables = [...Object.keys(run.kind.tables(run.study.plan)), "estimates"];
  if (!tables.includes(table)) throw new InputError(`The run has no table "${table}". ${suggest(table, tables)}`);
  const rows: object[] = [];
  let skipped = 0;
  for (const row of run.stored.rows<object>(table)) {
    if (skipped++ >= page.offset && rows.push(row) === page.limit) break;
  }
  return { ...about, total: run.journal.countRows(table), rows };
}

export function addStudyTools(server: McpServer, settings: ServerSettings): void {
  const { workspace } = settings;
  addTool(server, "get_study_template", {
    description: "Get a commented study file to start from, with any files that it names.",
    effect: "reads",
    input: { name: z.enum([...templates.keys()]) },
    run: async ({ name }) => templateNamed(name),
  });
  addTool(server, "forecast_study", {
    description:
      "Check a study (survey, conjoint, materials or focus group), and say how many calls it takes, what they cost " +
      "and what the first prompts are. It sends nothing.",
    effect: "reads",
    input: studyKeys,
    async run(args) {
      const { study, folder, notice } = await studyOf(args, workspace);
      const forecast = await forecastStudy(study, { out: folder });
      const limit = { max_cost: settings.maxCost, ...(!forecast.cost_usd && { max_calls: settings.maxCalls }) };
      const shown = { notice, ...forecast, requests: forecast.requests.slice(0, SHOWN_REQUESTS), server_limit: limit };
      return compact(shown, 'The user can see every prompt with "sondage run --dry-run".');
    },
  });
  addTool(server, "run_study", {
    description: "Run a study, or resume it, and return its estimates. Nothing is paid for twice.",
    effect: "spends",
    input: { ...studyKeys, ...maxCostKey },
    async run(args, context) {
      const { study, folder, notice } = await studyOf(args, workspace);
      const order = { ...args, forecast: await forecastStudy(study, { out: folder }) };
      const { summary } = await spend(order, settings, context, (options) =>
        runStudy(study, { ...options, out: folder }),
      );
      const trouble = troubleWith(summary);
      const result = await withRun(folder, (run) => summaryOf(run, summary, workspace));
      return { ...(trouble && { error: `${trouble.headline}. ${trouble.remedy}` }), notice, ...result };
    },
  });
  addTool(server, "list_runs", {
    description: "List the study runs in the workspace, the newest first.",
    effect: "reads",
    input: pageKeys,
    async run(page) {
      const { runs, warnings } = await listRuns(workspace);
      const listed = pageOf(runs, page).map(({ id, folder: _, ...run }) => ({ run: id, ...run }));
      return { workspace, total: runs.length, runs: listed, warnings };
    },
  });
  addTool(server, "get_run", {
    description: "Get a study run's summary, or with table a page of its estimates or answers. It makes no model call.",
    effect: "reads",
    input: { run: z.string().describe("A run folder in the workspace."), table: z.string().optional(), ...pageKeys },
    run: ({ run: path, table, ...page }) =>
      withRun(ownFolder(workspace, findRunFolder(inside(workspace, path))), (run) =>
        table === undefined
          ? summaryOf(run, analyseRun(run).summary, workspace)
          : compact(tableOf(run, table, page), "Ask again from a higher offset."),
      ),
  });
}
