import type { Synthesis } from "@sondage/coding";
import type { RoundResult } from "@sondage/instruments";
import type { Block, Section } from "../../document.ts";
import { synthesisBlocks } from "../synthesis.ts";

/** What the interviews came to, and the route that they took. `speakerOf` names a persona by its id. */
export function roundSections(
  rounds: RoundResult[],
  whole: Synthesis | null,
  speakerOf: (personaId: string) => string,
): Section[] {
  const blocksOf = (synthesis: Synthesis) =>
    synthesisBlocks(synthesis, ({ persona_id }) => ({ speaker: speakerOf(persona_id!) }));
  const sections: Section[] = [];
  if (whole) {
    const note =
      "A model named the themes. The personas were counted, and each quotation checked, against the stored answers.";
    sections.push({ title: "Synthesis", note, blocks: blocksOf(whole) });
  }
  if (rounds.length > 1 || rounds.some(({ branch }) => branch !== "linear")) {
    const path: Block = {
      type: "table",
      columns: ["Round", "Route", "Next"],
      rows: rounds.map(({ round, branch, next }) => [
        round,
        branch.replace(/ -> .*$/, ""),
        next === "__end__" ? "the end" : next,
      ]),
    };
    const each = rounds.flatMap(({ round, synthesis }): Block[] =>
      synthesis ? [{ type: "details", title: `Synthesis of round ${round}`, blocks: blocksOf(synthesis) }] : [],
    );
    sections.push({ title: "The path through the rounds", blocks: [path, ...each] });
  }
  return sections;
}
