import { counted } from "@sondage/core";
import type { Disclosure } from "@sondage/report";
import { ASKED_AGAIN } from "../../kind.ts";
import type { CodingPlan } from "./prepare.ts";

export function discloseCoding({ texts, fields, codebook, human, draft_only, synthetic }: CodingPlan): Disclosure {
  const jobs = [!codebook && "drafted a codebook", !draft_only && "coded each text against the codebook"];
  const beside = [...Object.keys(fields[0] ?? {}), ...(human ? ["people's codes"] : [])];
  const held = [
    { description: `${counted(texts.length, "supplied text")}, with their ids`, sent: true },
    ...(beside.length > 0 ? [{ description: `For each text: ${beside.join(", ")}`, sent: false }] : []),
  ];
  return {
    purpose: `A model ${jobs.filter(Boolean).join(" and ")}, for ${counted(texts.length, synthetic ? "synthetic text" : "supplied text")}.`,
    memory: "No request held the codes given in an earlier one.",
    validation: human && "The model's codes were compared with people's, and the agreement is reported for each code.",
    processing: `${ASKED_AGAIN} Only codes that are in the codebook were accepted.`,
    human_data: synthetic ? [] : held,
  };
}
