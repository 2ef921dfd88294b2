import { counted, InputError } from "@sondage/core";
import { checkInstrument, END, type Instrument, type RoundNode, roundGraph } from "@sondage/instruments";
import { locate, type SourceDocument } from "../file/document.ts";
import { filesIn } from "../file/files.ts";
import { studyFrom } from "../file/study.ts";
import { prepareInstrument } from "../kinds/survey/instrument.ts";
import type { SurveySpec } from "../kinds/survey/schema.ts";
import { toInstrument } from "./to-instrument.ts";

function textGraph(rounds: RoundNode[]): string {
  const edge = ({ to, when }: RoundNode["edges"][number]) =>
    `  ${when === null ? "" : when === "else" ? "else " : `if ${when} `}-> ${to}`;
  return rounds
    .flatMap(({ id, items, edges }) => [`[${id}] ${counted(items, "question")}`, ...edges.map(edge)])
    .join("\n");
}

/** Mermaid reads `#NN;` as that character, so no name can end its label. */
const label = (text: string): string =>
  `"${text.replace(/[^\p{L}\p{N} _',.-]/gu, (mark) => `#${mark.codePointAt(0)};`)}"`;

function mermaidGraph(rounds: RoundNode[]): string {
  // Nodes are numbered, because a round may be called "end" or hold a space.
  const node = (id: string) => (id === END ? "finish" : `r${rounds.findIndex((round) => round.id === id) + 1}`);
  const lines = [
    ...rounds.map(({ id }) => `${node(id)}([${label(id)}])`),
    `${node(END)}(((${label("end")})))`,
    ...rounds.flatMap(({ id, edges }) =>
      edges.map(({ to, when }) => `${node(id)} -->${when === null ? "" : `|${label(when)}|`} ${node(to)}`),
    ),
  ];
  return ["flowchart TD", ...lines.map((line) => `    ${line}`)].join("\n");
}

/** The instrument in a study, in an instrument file, or in one of synthpanel's. */
async function instrumentIn(source: SourceDocument): Promise<Instrument> {
  const { panel, instrument: body = source.value } = Object(source.value);
  if (panel !== undefined) {
    const { kindName, spec, files } = await studyFrom(source);
    if (kindName !== "survey") throw new InputError(`${source.name} is a ${kindName} study. Only a survey has routes.`);
    return locate(source, () => prepareInstrument((spec as SurveySpec).instrument, files, null, () => {}));
  }
  const firstRound = Object(Object(body).rounds?.[0] ?? body);
  const isOrdinary = "items" in firstRound || "blocks" in firstRound;
  if (isOrdinary) return prepareInstrument(source.name, filesIn("."), null, () => {});
  return (await toInstrument(source, { allowUnresolved: true })).instrument;
}

/** Draws the routes between an instrument's rounds. */
export async function drawRounds(source: SourceDocument, format: "text" | "mermaid") {
  const instrument = await instrumentIn(source);
  const rounds = roundGraph(instrument);
  return {
    rounds: rounds.map(({ id }) => id),
    graph: format === "mermaid" ? mermaidGraph(rounds) : textGraph(rounds),
    warnings: checkInstrument(instrument),
  };
}
