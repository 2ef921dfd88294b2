import { countStatuses, type Estimate, type Panel } from "@sondage/core";
import {
  collectAnswers,
  compareSetups,
  type InterviewOptions,
  interview,
  midpointsOf,
  pricing,
  type Response,
  type Robustness,
  type Setup,
  summariseAnswers,
  treatmentEffects,
} from "@sondage/instruments";
import { type FramedPanel, withTemplate } from "@sondage/panels";
import { type Block, countsText, robustnessSection, robustnessVerdict, type Section } from "@sondage/report";
import type { Stored } from "../../kind.ts";
import { conductPanel } from "../../panel.ts";
import type { SurveyConduct } from "./conduct.ts";
import type { SurveyPlan } from "./plan.ts";
import { fieldingOf, instrumentOf, type Variation } from "./variations.ts";

export const VARIATION_TABLE = "robustness_responses";

const ROWS_PER_VARIATION = 1e10;

type VariationRow = Response & { setup: string };

const keptPanel = ({ name }: Variation): string => `panel of ${name}`;

async function panelOf(variation: Variation, panel: FramedPanel, run: SurveyConduct): Promise<Panel> {
  const { draw, template, model } = variation;
  if (template !== undefined) return withTemplate(panel, template);
  if (model !== undefined) return { ...panel, personas: panel.personas.map((each) => ({ ...each, model: undefined })) };
  if (!draw) return panel;
  return conductPanel(draw.panel, {
    ...run,
    seed: draw.seed,
    keep: (_, drawn) => run.keep(keptPanel(variation), drawn),
  });
}

/** Goes through the survey again for each variation, on the same arms and orders unless it varies them. */
export async function conductVariations(
  { variations = [], instrument, fielding }: SurveyPlan,
  panel: FramedPanel,
  options: InterviewOptions,
  run: SurveyConduct,
): Promise<void> {
  for (const [index, each] of variations.entries()) {
    const rows = interview(await panelOf(each, panel, run), instrumentOf(each, instrument), run.runner, {
      ...options,
      ...fieldingOf(each, fielding),
      seed: each.draw?.seed ?? options.seed,
      key: ["robustness", each.name],
      order: each.order,
    });
    for await (const row of rows) {
      run.add(VARIATION_TABLE, index * ROWS_PER_VARIATION + row.position, { setup: each.name, ...row });
    }
  }
}

/** Each variation's rows in turn, so that only one's are in memory. */
function* rowsBySetup(stored: Stored): Generator<VariationRow[]> {
  let rows: VariationRow[] = [];
  for (const row of stored.rows<VariationRow>(VARIATION_TABLE)) {
    if (rows.length > 0 && row.setup !== rows[0]!.setup) {
      yield rows;
      rows = [];
    }
    rows.push(row);
  }
  if (rows.length > 0) yield rows;
}

/** `estimates` are those of the study as written. */
export function analyseVariations(
  plan: SurveyPlan,
  estimates: Estimate[],
  main: Panel | undefined,
  stored: Stored,
): { robustness: Robustness | null; warnings: string[] } {
  if (!plan.variations) return { robustness: null, warnings: [] };
  const setups: Setup[] = [{ name: "as written", source: "as written", estimates }];
  const warnings: string[] = [];
  for (const rows of rowsBySetup(stored)) {
    const variation = plan.variations.find(({ name }) => name === rows[0]!.setup)!;
    const { name, source, draw, wordings } = variation;
    const counts = countStatuses(rows);
    // The few answers of a set-up that mostly failed would pass for agreement, since their intervals are wide.
    if (counts.failed + counts.pending + counts.invalid + counts.refused > counts.valid) {
      warnings.push(`The robustness check leaves out "${name}", whose answers are ${countsText(counts)}.`);
      continue;
    }
    const instrument = instrumentOf(variation, plan.instrument);
    const panel = draw ? (stored.kept<Panel>(keptPanel(variation)) ?? draw.panel.drawn!) : main;
    const answers = collectAnswers(rows, instrument, panel);
    const own = [summariseAnswers, treatmentEffects, pricing].flatMap((analyse) => analyse(answers).estimates);
    const isVaried = ({ term }: Estimate) => wordings?.some(([id]) => term === id || term.startsWith(`${id}.`)) ?? true;
    setups.push({ name, source, estimates: own.filter(isVaried) });
  }
  return { robustness: compareSetups(setups, midpointsOf(plan.instrument)), warnings };
}

/** The report's section, which spells out the templates and wordings behind the set-ups' names. */
export function variationsSection({ variations = [] }: SurveyPlan, robustness: Robustness): Section {
  const items = variations.flatMap(({ name, template, wordings = [] }) =>
    template === undefined ? wordings.map(([id, text]) => `${name}, for ${id}: ${text}`) : `${name}: ${template}`,
  );
  const texts: Block[] = items.length > 0 ? [{ type: "list", items }] : [];
  return robustnessSection(robustness, [{ type: "callout", ...robustnessVerdict(robustness) }, ...texts]);
}
