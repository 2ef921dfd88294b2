import { codingPrompts } from "@sondage/coding";
import { MAX_ATTEMPTS, type Persona, range } from "@sondage/core";
import {
  analyseFocusGroups,
  type FocusGroupAnalysis,
  type FocusGroupResult,
  type FocusGroupSpec,
  focusGroupPrompts,
  focusGroupSchema,
  maxFocusGroupCalls,
  planFocusGroups,
  runFocusGroups,
  USUAL_SIZE,
} from "@sondage/focus-group";
import { panelPrompts, panelSchema } from "@sondage/panels";
import { focusGroupReport } from "@sondage/report";
import { z } from "zod";
import { commonKeys, type Kind, type Stored } from "../../kind.ts";
import { conductPanel, type PanelPlan, panelModels, panelSections, preparePanel } from "../../panel.ts";
import { lastSpeech } from "./conversation.ts";
import { discloseFocusGroup } from "./disclosure.ts";
import { focusGroupTables, laterRows, spokenTexts, turnRow } from "./tables.ts";

/** With segments, the default panel is drawn this many times larger, so that a small segment can fill its groups. */
const SEGMENT_MARGIN = 50;
const TURNS_PER_GROUP = 1_000_000;

const schema = z.strictObject({
  kind: z.literal("focus-group"),
  ...commonKeys,
  panel: panelSchema.optional().describe("Who takes part. By default, people from the bundled us-adults panel."),
  ...focusGroupSchema.shape,
});

interface Plan {
  spec: FocusGroupSpec;
  panel: PanelPlan;
  calls: number;
}

const prompts = { panels: panelPrompts, focus_group: focusGroupPrompts, coding: codingPrompts };

function defaultPanel({ size = USUAL_SIZE, groups, segment_by }: FocusGroupSpec) {
  return panelSchema.parse({ personas: "us-adults", n: size * groups * (segment_by ? SEGMENT_MARGIN : 1) });
}

/** Checks the study and bounds its calls. Where a model has yet to write the personas, blank ones stand in. */
function mostCalls(spec: FocusGroupSpec, panel: PanelPlan, seed: number): number {
  const bound = (personas: Persona[], given: FocusGroupSpec) =>
    maxFocusGroupCalls(planFocusGroups(personas, given, seed), given) / MAX_ATTEMPTS;
  if (panel.calls === 0) return bound(panel.drawn!.personas, spec);
  const blanks = range(panel.size).map((index) => ({
    id: `${index}`,
    text: "",
    attributes: {},
    weight: 1,
    source_id: "",
  }));
  const groups = spec.segment_by ? Math.max(spec.groups, Math.floor(panel.size / (spec.size ?? 2))) : spec.groups;
  const experiments = spec.experiments.map((experiment) => ({ ...experiment, speaker: undefined }));
  return panel.calls + bound(blanks, { ...spec, groups, experiments, segment_by: undefined, propensities: {} });
}

function resultIn(stored: Stored): FocusGroupResult {
  const notStarted = {
    topic: "",
    guide: [],
    groups: [],
    synthesis: null,
    experiments: [],
    unfinished: [],
    warnings: [],
  };
  return stored.kept("discussion") ?? notStarted;
}

export const focusGroupKind: Kind<z.output<typeof schema>, Plan, FocusGroupAnalysis, typeof prompts> = {
  label: "Focus group",
  schema,
  prompts,
  disclose: discloseFocusGroup,
  conversation: lastSpeech,

  async prepare(spec, context) {
    const panel = await preparePanel(spec.panel ?? defaultPanel(spec), context);
    return { spec, panel, calls: mostCalls(spec, panel, context.seed) };
  },

  models: ({ spec, panel }) => [...panelModels(panel), ...(spec.moderator.model ? [spec.moderator.model] : [])],
  warnings: ({ panel }) => panel.drawn?.warnings ?? [],
  maxCalls: (plan) => plan.calls,
  tables: () => focusGroupTables,

  async conduct({ spec, panel }, run) {
    const { personas } = await conductPanel(panel, run);
    const result = await runFocusGroups(personas, spec, run.runner, {
      seed: run.seed,
      prompts: run.prompts.focus_group,
      codingPrompts: run.prompts.coding,
      onTurn(turn, group) {
        const persona_id = group.participants.find(({ name }) => name === turn.speaker)?.persona.id ?? null;
        run.add("turns", group.number * TURNS_PER_GROUP + turn.number, { ...turnRow(turn, group), persona_id });
      },
    });
    for (const [table, rows] of Object.entries(laterRows(result))) {
      for (const [order, row] of rows.entries()) run.add(table, order, row);
    }
    run.keep("discussion", result);
  },

  analyse: (_, stored) => analyseFocusGroups(resultIn(stored)),
  texts: (_, stored) => spokenTexts(resultIn(stored).groups),

  report(plan, analysis, stored) {
    const findings = focusGroupReport(resultIn(stored), analysis);
    return { ...findings, sections: [...findings.sections, ...panelSections(plan.panel, stored)] };
  },
};
