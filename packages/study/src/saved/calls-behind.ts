import type { Key } from "@sondage/core";
import type { FocusGroupResult } from "@sondage/focus-group";
import type { StoredCall } from "@sondage/llm";
import { type MaterialsPlan, ratersPerModel } from "@sondage/materials";
import type { SavedRun } from "../run/saved.ts";

type Row = Record<string, unknown>;

/** The calls among which a row's own must be, found by the ids that both carry. */
function candidates({ stored, study }: SavedRun, row: Row): StoredCall[] {
  const under = (...parts: unknown[]): StoredCall[] => [...stored.calls([stored.seed, ...parts] as Key)];
  if (row.item_id !== undefined) {
    const interview = under("answer", row.persona_id, row.model, row.replicate);
    const own = interview.filter(({ key }) => key[5] === row.item_id);
    // Items that share a request are keyed by the first of them.
    return own.length > 0 ? own : interview;
  }
  if (row.rater !== undefined) {
    const { raters } = (study.plan as MaterialsPlan).spec;
    const perModel = ratersPerModel(raters);
    const place = Number(String(row.rater).split("_").at(-1)) - 1;
    const rater = [raters.models?.[Math.floor(place / perModel)] ?? "", place % perModel, row.material_id];
    return ["first", "confirmation"].flatMap((round) => under("rate", round, ...rater));
  }
  if (row.material_id !== undefined) return under("write", row.material_id);
  if (row.turn_id === undefined) return [];
  if (row.experiment !== undefined) return under("experiment", row.experiment, row.arm, row.replicate, row.number);
  const group = stored.kept<FocusGroupResult>("discussion")?.groups.find(({ label }) => label === row.group);
  return group ? under("group", group.id, row.number) : [];
}

/** The calls whose reply a row holds, newest first. There are several if rewordings of a question got the same reply. */
export function callsBehind(run: SavedRun, row: Row): StoredCall[] {
  return candidates(run, row)
    .filter(({ reply }) => reply.text === row.response_text)
    .sort((a, b) => b.time.localeCompare(a.time));
}
