// Each workload measures the programs and returns rows of a table, judged against the targets.
import { shown } from "./print.mjs";
import { ITEMS, sondage } from "./subjects.mjs";
import { trial } from "./trial.mjs";

const LATENCY = { medianMs: 300 };
const LIMITED = { ...LATENCY, rateLimit: { perSecond: 100 }, errorShare: 0.05 };

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Each program's median figures. The programs take turns, so that a busy spell falls on all of them. */
async function measure(label, subjects, setting, runs) {
  const trials = subjects.map(() => []);
  for (let run = 0; run < runs; run++) {
    for (const [index, subject] of subjects.entries()) {
      const result = await trial(subject, setting, run);
      const figures = Object.entries(result).flatMap(([name, value]) =>
        Number.isFinite(value) ? `${name} ${shown(value)}` : [],
      );
      console.error(`${label}: ${subject.name}, run ${run + 1} of ${runs}: ${figures.join(", ")}`);
      trials[index].push(result);
    }
  }
  return trials.map((all) =>
    Object.fromEntries(Object.keys(all[0]).map((key) => [key, median(all.map((each) => each[key]))])),
  );
}

/** `meets(ours, bare, peers)` judges one figure. */
function row(label, subjects, results, figure, target = "", meets = () => undefined) {
  const values = results.map((result) => result[figure]);
  const peers = values.filter((_, index) => subjects[index].peer);
  const cells = subjects.map((_, index) => (values[index] === undefined ? "" : shown(values[index])));
  return { cells: [label, ...cells, target], met: meets(values[0], values[1], peers) };
}

const table = (subjects, rows) => ({ columns: ["", ...subjects.map(({ name }) => name), "Target"], rows });

/** The least time in which the server can give the answers, failed attempts included. */
function idealSeconds({ personas = 200, medianMs, rateLimit, errorShare = 0, slots }) {
  const requests = (personas * ITEMS.length) / (1 - errorShare);
  const meanSeconds = (medianMs / 1000) * Math.exp(0.5 ** 2 / 2);
  if (slots) return (requests * meanSeconds) / slots;
  return (requests - (rateLimit.burst ?? rateLimit.perSecond)) / rateLimit.perSecond + meanSeconds;
}

const VARIED = {
  "30 a second, 100 ms": { personas: 60, medianMs: 100, rateLimit: { perSecond: 30 } },
  "300 a second, 300 ms": { personas: 600, medianMs: 300, rateLimit: { perSecond: 300 }, errorShare: 0.05 },
  "100 a second with a burst of 20, 300 ms": { ...LATENCY, rateLimit: { perSecond: 100, burst: 20 } },
  "50 a second, 1.5 s": { medianMs: 1500, rateLimit: { perSecond: 50 } },
  "10 a second with a burst of 600, 800 ms": { personas: 90, medianMs: 800, rateLimit: { perSecond: 10, burst: 600 } },
  "100 a second with no headers, 300 ms": { ...LATENCY, rateLimit: { perSecond: 100, headers: false } },
  "One at a time, 100 ms": { personas: 15, medianMs: 100, slots: 1 },
  "Eight at a time, 200 ms": { personas: 60, medianMs: 200, slots: 8 },
};

export const workloads = {
  async overhead(subjects, runs) {
    const small = await measure("Overhead", subjects, {}, runs);
    // The peers take minutes at this size, and cost no less for each answer than at the smaller one.
    const large = await measure("Overhead at 20,000", subjects.slice(0, 2), { personas: 2000 }, runs);
    const packed = await measure("Ten items to a request", [sondage], { instrument: { items_per_request: 10 } }, 1);
    return table(subjects, [
      row("Overhead, CPU ms per answer at 2,000", subjects, small, "cpuMs"),
      row(
        "Overhead, CPU ms per answer at 20,000",
        subjects,
        large,
        "cpuMs",
        "≤ bare SDK",
        (ours, bare) => ours <= bare,
      ),
      row("Request bytes per answer", subjects, small, "bytes"),
      row(
        "Request bytes per answer, ten items to a request",
        subjects,
        packed,
        "bytes",
        "≤ 250",
        (ours) => ours <= 250,
      ),
      row("Overhead, answers lost", subjects, small, "lost", "0", () =>
        [small, large, packed].every(([{ lost }]) => !lost),
      ),
    ]);
  },

  async latency(subjects, runs) {
    const results = await measure("Latency", subjects, LATENCY, runs);
    const meets = (ours, bare, peers) => ours <= 1.25 * bare && peers.every((peer) => peer >= 3 * ours);
    return table(subjects, [row("Latency, s", subjects, results, "seconds", "≤ 1.25× bare SDK, ≤ ⅓ of peers", meets)]);
  },

  async limited(subjects, runs) {
    const results = await measure("Limited", subjects, LIMITED, runs);
    return table(subjects, [
      row("Limited, s (ideal 20)", subjects, results, "seconds", "≤ 23", (ours) => ours <= 23),
      row("Limited, 429s provoked", subjects, results, "refused", "≤ 40", (ours) => ours <= 40),
      row("Limited, answers lost", subjects, results, "lost", "0", (ours) => ours === 0),
    ]);
  },

  async crash(subjects) {
    const results = await measure("Crash", subjects, { ...LATENCY, killAfter: 1000 }, 1);
    return table(subjects, [
      row(
        "Crash, % of sent replies kept",
        subjects,
        results,
        "keptPercent",
        "all but those in transit",
        (ours) => ours >= 95,
      ),
      row("Crash, answers lost after the rerun", subjects, results, "lost", "0", (ours) => ours === 0),
    ]);
  },

  /** Other limits and latencies, to show that the pacing is not tuned to one server. */
  async varied() {
    const rows = [];
    for (const [label, setting] of Object.entries(VARIED)) {
      const [{ seconds, refused, mostInFlight, lost }] = await measure(label, [sondage], setting, 1);
      const figures = [seconds, seconds / idealSeconds(setting), refused, mostInFlight, lost];
      rows.push({ cells: [label, ...figures.map(shown)], met: lost === 0 ? undefined : false });
    }
    return { columns: ["Server", "Seconds", "× ideal", "429s", "Most in flight", "Lost"], rows };
  },
};
