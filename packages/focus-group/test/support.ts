import { range } from "@sondage/core";
import { scriptedRunner } from "@sondage/llm/testing";
import { focusGroup, runFocusGroups } from "../src/index.ts";

export const people = (n, extra = (_) => ({})) =>
  range(n).map((i) => ({
    id: `id${i + 1}`,
    text: `Keeps ${i + 1} geese.`,
    attributes: {},
    weight: 1,
    source_id: `id${i + 1}`,
    ...extra(i),
  }));

/** The calls that were made for a purpose, such as `speak`, `wish` or `probe`. */
export const callsTo = (runner, purpose) => runner.calls.filter((call) => call.key.includes(purpose));

/** Runs one plain question among three people. `replies` scripts calls by purpose; the demo model answers the rest. */
export async function hold(
  spec = {},
  replies = {},
  { personas = people(3), seed = 1, contextTokens = 128_000, ...options } = {},
) {
  const runner = scriptedRunner(
    (call, index) => {
      const script = replies[call.key.findLast((part) => part in replies)];
      const name = /^You are ([^,]+),/.exec(call.text)?.[1];
      return typeof script === "function" ? script({ ...call, name, index }) : script;
    },
    { contextTokens },
  );
  const full = focusGroup({ topic: "trams", guide: ["Why?"], probes: 0, invitations: 0, themes: false, ...spec });
  const result = await runFocusGroups(personas, full, runner, { seed, ...options });
  const turns = result.groups[0]?.turns ?? [];
  const said = turns.filter((turn) => !turn.is_moderator);
  return { runner, result, spec: full, turns, said, speakers: said.map((turn) => turn.speaker) };
}
