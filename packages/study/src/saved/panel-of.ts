import type { Panel } from "@sondage/core";
import { type PanelPlan, storedPanel } from "../panel.ts";
import type { SavedRun } from "../run/saved.ts";

/** Who answered in a run; `null` for a kind that has no panel, or before a model has written it. */
export function panelOf({ study, stored }: SavedRun): Panel | null {
  const { panel } = study.plan as { panel?: PanelPlan };
  return panel ? storedPanel(panel, stored) : null;
}
