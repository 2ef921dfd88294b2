// How discussions and text analysis scale: CPU time at ten times the size, as a ratio. Near 10 is linear.
// Run `pnpm build:js` first.
import { applyCodebook, codebook, synthesize } from "../packages/coding/dist/index.js";
import { randomFor, range } from "../packages/core/dist/index.js";
import { describeTranscript, focusGroup, parseTranscript, runFocusGroups } from "../packages/focus-group/dist/index.js";
import { demoRunner } from "../packages/llm/dist/testing/index.js";

const random = randomFor(["bench"]);
const word = () => `${Math.floor(20_000 ** random()).toString(26)}ing`.replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
const speech = () => `${range(25).map(word).join(" ")}.`;
const texts = (n) => range(n).map((id) => ({ id: `${id}`, text: speech() }));
const people = (n) =>
  range(n).map((id) => ({ id: `${id}`, text: speech(), attributes: {}, weight: 1, source_id: `${id}` }));

/** Each has its smaller size, and a function that prepares an input and returns the work to time. */
const jobs = {
  "transcript turns": [
    5000,
    (n) => {
      const file = range(n)
        .map((turn) => `P${turn % 8}: ${speech()}`)
        .join("\n");
      return () => describeTranscript(parseTranscript(file).transcripts[0]);
    },
  ],
  "texts synthesized": [
    3000,
    (n, given = texts(n)) =>
      () =>
        synthesize(given, demoRunner(), { key: [1] }),
  ],
  "texts coded": [
    3000,
    (n, given = texts(n)) =>
      () =>
        applyCodebook(given, codebook({ codes: ["bing", "cing"] }), demoRunner(), { key: [1] }),
  ],
  groups: [
    10,
    (groups) => () =>
      runFocusGroups(people(6 * groups), focusGroup({ topic: "trams", groups }), demoRunner(), { seed: 1 }),
  ],
  "questions in one group": [
    9,
    (n) => () =>
      runFocusGroups(people(6), focusGroup({ topic: "trams", guide: { exploration: n } }), demoRunner(), { seed: 1 }),
  ],
};

async function cpuMs(work) {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return Math.round((user + system) / 1000);
}

const rows = [];
for (const [job, [size, prepare]] of Object.entries(jobs)) {
  const [usual, large] = [await cpuMs(prepare(size)), await cpuMs(prepare(10 * size))];
  rows.push({ job, size, ms: usual, "ms at 10×": large, ratio: +(large / usual).toFixed(1) });
}
console.table(rows);
