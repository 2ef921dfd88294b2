import type { Utterance } from "@sondage/focus-group";
import { blocksToText, turnsBlock } from "@sondage/report";
import type { StudyEvent } from "@sondage/study";

const MAX_WIDTH = 100;

/** Words each turn of a simulated discussion as it is spoken. Groups talk at once, so it follows the first to begin. */
export function liveTurns(): (event: StudyEvent) => string | undefined {
  let followed: string | undefined;
  return (event) => {
    // An imported transcript's turns have no `kind`, and are no news to the user.
    if (event.type !== "row" || event.table !== "turns" || !("kind" in event.row)) return undefined;
    const turn = event.row as unknown as Utterance & { group: string };
    const heading = followed === undefined ? `Listening to ${turn.group}. The report has every group.\n\n` : "";
    followed ??= turn.group;
    if (turn.group !== followed) return undefined;
    const width = Math.min(process.stderr.columns || MAX_WIDTH, MAX_WIDTH);
    return heading + blocksToText([turnsBlock([turn])], { width }).trimEnd();
  };
}
