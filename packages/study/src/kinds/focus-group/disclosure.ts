import { counted } from "@sondage/core";
import type { FocusGroupSpec } from "@sondage/focus-group";
import type { Disclosure } from "@sondage/report";
import { ASKED_AGAIN } from "../../kind.ts";
import { type PanelPlan, panelData } from "../../panel.ts";
import type { TranscriptFile } from "./import.ts";

const QUOTATIONS = "Quotations were checked by program against the turns, and dropped if they were not verbatim.";

export function discloseFocusGroup({ spec, panel }: { spec: FocusGroupSpec; panel: PanelPlan }): Disclosure {
  const themes = spec.themes ? " A model then named the themes." : "";
  return {
    purpose: `Models played the moderator and the personas of a simulated discussion about ${spec.topic}.${themes}`,
    memory: "Each request carried the group's discussion so far, with older turns summarised once it grew long.",
    validation: null,
    processing: spec.themes ? `${ASKED_AGAIN} ${QUOTATIONS}` : ASKED_AGAIN,
    human_data: panelData(panel),
  };
}

export function discloseTranscript({ transcripts, marks }: TranscriptFile): Disclosure {
  const turns = counted(transcripts.flatMap((transcript) => transcript.turns).length, "turn");
  return {
    purpose: `A model named the themes in ${turns} of a supplied transcript.`,
    memory: "A long transcript was read in parts, whose findings were then merged.",
    validation: null,
    processing: `${ASKED_AGAIN} ${QUOTATIONS}`,
    human_data: marks.synthetic ? [] : [{ description: `${turns} of speech, with the speakers' names`, sent: true }],
  };
}
