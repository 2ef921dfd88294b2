import { type Instrument, reportedItems } from "@sondage/instruments";
import { type Disclosure, plural } from "@sondage/report";
import { ASKED_AGAIN } from "../../kind.ts";
import { panelData } from "../../panel.ts";
import type { SurveyPlan } from "./plan.ts";

const ELICITED = {
  answer: "Replies were matched to the options, or kept as text, by program.",
  distribution: "Where personas stated a chance for each option, the chances were rescaled to total 1 and averaged.",
  logprobs: "Where log-probabilities were read, those of the options' first tokens were rescaled to total 1.",
  similarity: "Where answers were rated by similarity, each was embedded and compared with anchor sentences.",
};

function memoryOf({ memory, items_per_request = 1 }: Instrument): string {
  const pages = items_per_request > 1 ? ` A request held up to ${items_per_request} items.` : "";
  const rule =
    memory === "full"
      ? "Each persona's interview was one conversation, so requests carried its earlier questions and answers"
      : "Requests were separate, and carried none of a persona's earlier answers";
  return `${rule}, unless a follow-up, piping, an added round or an item's own memory setting said otherwise.${pages}`;
}

/** Who answered, on which models and how often. */
export function respondentsText({ panel, fielding }: Pick<SurveyPlan, "panel" | "fielding">): string {
  const sentences = [
    panel.drawn?.origin.description ?? `A model wrote up to ${plural(panel.size, "persona")}.`,
    (fielding.replicates ?? 1) > 1 && `Each was interviewed ${fielding.replicates} times.`,
    fielding.models && (fielding.blend ? "Each answered on every model." : "They were split between the models."),
  ];
  return sentences.filter(Boolean).join(" ");
}

export function discloseSurvey({ panel, instrument, fielding }: SurveyPlan): Disclosure {
  const items = reportedItems(instrument);
  return {
    purpose: `Models answered ${plural(items.length, "item")} as synthetic personas. ${respondentsText({ panel, fielding })}`,
    memory: memoryOf(instrument),
    validation: null,
    processing: [...new Set(items.map(({ elicit }) => ELICITED[elicit])), ASKED_AGAIN].join(" "),
    human_data: panelData(panel),
  };
}
