import { InputError, isInputError, randomFor, range, within } from "@sondage/core";
import {
  checkInstrument,
  type Fielding,
  type Instrument,
  type InterviewOptions,
  interviewCount,
  measuredItems,
  mostCalls,
  narrowed,
  type RobustnessSpec,
  reworded,
} from "@sondage/instruments";
import { withTemplate } from "@sondage/panels";
import { under } from "../../file/document.ts";
import type { Preparation } from "../../kind.ts";
import { expectedPanel, type PanelPlan, preparePanel } from "../../panel.ts";
import type { SurveyPlan } from "./plan.ts";

/** One further pass through a survey, which differs from the study as written in one way. */
export interface Variation {
  name: string;
  source: "model" | "template" | "wording" | "order" | "draw";
  model?: string;
  template?: string;
  /** Other texts, by item id. Only these items are compared. */
  wordings?: [id: string, text: string][];
  order?: InterviewOptions["order"];
  draw?: { seed: number; panel: PanelPlan };
}

type Base = Pick<SurveyPlan, "panel" | "instrument" | "fielding">;

/** What a variation asks: with no synthesis that routing does not need, and no item that gives no estimate. */
export function instrumentOf({ wordings }: Pick<Variation, "wordings">, instrument: Instrument): Instrument {
  const asked = wordings ? reworded(instrument, new Map(wordings)) : instrument;
  return narrowed({ ...asked, synthesis: undefined }, wordings?.map(([id]) => id) ?? measuredItems(instrument));
}

export function fieldingOf({ model }: Variation, fielding: Fielding): Fielding {
  return model === undefined ? fielding : { models: { [model]: 1 }, replicates: fielding.replicates };
}

function templateVariations(templates: string[], { spec, drawn }: PanelPlan): Variation[] {
  return templates.map((template, index) =>
    within(["templates", index], () => {
      if (!drawn || spec.variants)
        throw new InputError("A model writes these personas, so no template applies to them.");
      withTemplate(drawn, template);
      return { name: `template ${index + 1}`, source: "template", template };
    }),
  );
}

/** The first variation takes each item's first other wording, the second its second, and so on. */
function wordingVariations(given: NonNullable<RobustnessSpec["wordings"]>, { instrument, panel }: Base): Variation[] {
  const lists = Object.entries(given).map(([id, texts]) => ({ id, texts: [texts].flat() }));
  for (const { id, texts } of lists) {
    for (const text of texts) {
      const changed = within(["wordings"], () => reworded(instrument, new Map([[id, text]])));
      try {
        if (!measuredItems(changed).includes(id)) throw new InputError("An open item has no estimate to compare.");
        checkInstrument(changed, expectedPanel(panel) ?? undefined);
      } catch (error) {
        throw isInputError(error) ? new InputError(error.message, { path: ["wordings", id] }) : error;
      }
    }
  }
  return range(Math.max(0, ...lists.map(({ texts }) => texts.length))).map((index) => ({
    name: `wording ${index + 1}`,
    source: "wording",
    wordings: lists.flatMap(({ id, texts }): [string, string][] => (texts[index] ? [[id, texts[index]]] : [])),
  }));
}

/** A study's `robustness:` key, checked and resolved. */
export function prepareVariations(
  spec: RobustnessSpec,
  base: Base,
  { files, seed }: Preparation,
): Promise<Variation[]> {
  return under(["robustness"], async () => {
    if (measuredItems(base.instrument).length === 0) {
      throw new InputError(
        "Every item is open, so there is no estimate to compare. Add a closed item, or remove this.",
      );
    }
    const variations: Variation[] = [
      ...[...new Set(spec.models)].map((model) => ({ name: model, source: "model" as const, model })),
      ...templateVariations(spec.templates ?? [], base.panel),
      ...wordingVariations(spec.wordings ?? {}, base),
      ...(spec.orders ? (["declared", "reversed"] as const) : []).map((order) => {
        return { name: `${order} order`, source: "order" as const, order };
      }),
    ];
    for (const index of range(spec.draws ?? 0)) {
      const own = Math.floor(randomFor([seed, "robustness", index])() * 2 ** 31);
      const panel = await preparePanel(base.panel.spec, { files, seed: own });
      variations.push({ name: `draw ${index + 1}`, source: "draw", draw: { seed: own, panel } });
    }
    return variations;
  });
}

/** The most calls that the variations add. */
export function variationCalls({ variations = [], panel, instrument, fielding }: SurveyPlan): number {
  return variations.reduce((calls, each) => {
    const interviews = interviewCount(fieldingOf(each, fielding), (each.draw?.panel ?? panel).size);
    return calls + (each.draw?.panel.calls ?? 0) + mostCalls(instrumentOf(each, instrument), interviews);
  }, 0);
}
