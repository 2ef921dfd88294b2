import { counted } from "@sondage/core";
import { type Instrument, type Pilot, reportedItems } from "@sondage/instruments";
import type { Disclosure, HumanData } from "@sondage/report";
import { ASKED_AGAIN } from "../../kind.ts";
import { panelData } from "../../panel.ts";
import type { SurveyPlan } from "./plan.ts";

const ELICITED = {
  answer: "Replies were matched to the options, or kept as text, by program.",
  distribution: "Where personas stated a chance for each option, the chances were rescaled to total 1 and averaged.",
  logprobs: "Where log-probabilities were read, those of the options' first tokens were rescaled to total 1.",
  similarity: "Where answers were rated by similarity, each was embedded and compared with anchor sentences.",
};

const ASKED_ALONE = "A question that got no usable answer in a request with others was first asked again by itself.";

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
    panel.drawn?.origin.description ?? `A model wrote up to ${counted(panel.size, "persona")}.`,
    (fielding.replicates ?? 1) > 1 && `Each was interviewed ${fielding.replicates} times.`,
    fielding.models && (fielding.blend ? "Each answered on every model." : "They were split between the models."),
  ];
  return sentences.filter(Boolean).join(" ");
}

function validationOf({ benchmark, pilot }: SurveyPlan): string | null {
  const covered = new Set(benchmark?.entries.map(({ item_id }) => item_id)).size;
  const checks = [
    benchmark && `The shares of ${counted(covered, "item")} were compared with people's in ${benchmark.name}.`,
    pilot &&
      `Estimates were corrected by PPI++ with a pilot of ${counted(pilot.panel.personas.length, "person", "people")}, declared a ${pilot.sample} sample.`,
  ];
  return checks.filter(Boolean).join(" ") || null;
}

function pilotData({ panel: { personas } }: Pilot): HumanData[] {
  const fields = new Set(personas.flatMap(({ attributes }) => Object.keys(attributes)));
  const people = counted(personas.length, "person", "people");
  return [
    { description: `The background of ${people} in the pilot: ${[...fields].join(", ")}`, sent: true },
    { description: `The pilot's own answers, weights and ids`, sent: false },
  ];
}

export function discloseSurvey(plan: SurveyPlan): Disclosure {
  const { panel, instrument, fielding, variations = [], pilot } = plan;
  const items = reportedItems(instrument);
  const sharesRequests = (instrument.items_per_request ?? 1) > 1 || items.some(({ matrix }) => matrix);
  const names = variations.map(({ name }) => name).join(", ");
  const checked = names && ` To check robustness, they were asked again under: ${names}.`;
  return {
    purpose: `Models answered ${counted(items.length, "item")} as synthetic personas. ${respondentsText({ panel, fielding })}${checked}`,
    memory: memoryOf(instrument),
    validation: validationOf(plan),
    processing: [
      ...new Set(items.map(({ elicit }) => ELICITED[elicit])),
      ASKED_AGAIN,
      ...(sharesRequests ? [ASKED_ALONE] : []),
    ].join(" "),
    human_data: [
      ...panelData(panel, ...variations.flatMap(({ draw }) => draw?.panel ?? [])),
      ...(pilot ? pilotData(pilot) : []),
    ],
  };
}
