import { counted } from "@sondage/core";
import type { MaterialsPlan } from "@sondage/materials";
import type { Disclosure } from "@sondage/report";
import { ASKED_AGAIN } from "../../kind.ts";

export function discloseMaterials({ spec, origin, human }: MaterialsPlan): Disclosure {
  const jobs = [spec.generate && "wrote experimental texts", spec.dimensions && "rated experimental texts"];
  const raters = new Set(human?.ratings.map((rating) => rating.rater)).size;
  const ratings =
    human && !human.simulated && `${counted(human.ratings.length, "rating")} by ${counted(raters, "person", "people")}`;
  const steps = [
    ASKED_AGAIN,
    "Texts were checked by program for length, readability, leaking terms and duplicates.",
    spec.repair > 0 && `A flagged text was written again, at most ${counted(spec.repair, "time")}.`,
    spec.keep !== undefined && `The ${spec.keep} best-rated texts in each condition were kept, and rated afresh.`,
  ];
  return {
    purpose: `Models ${jobs.filter(Boolean).join(" and ") || "were not used"}.`,
    memory: "Each text was rated in a request of its own, with no memory of other ratings.",
    validation: ratings ? `The texts were also assessed from ${ratings}.` : null,
    processing: steps.filter(Boolean).join(" "),
    human_data: [
      ...("supplied" in origin
        ? [
            {
              description: `${counted(origin.supplied.materials.length, "supplied text")}, which people may have written`,
              sent: !!spec.dimensions,
            },
          ]
        : []),
      ...(ratings ? [{ description: `${ratings}, with their ids`, sent: false }] : []),
    ],
  };
}
