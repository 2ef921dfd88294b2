// Every feature through every interface, in CPU time, at a usual size and at ten times that.
//
//   pnpm run build:js && node bench/features.mjs [--only WORD]
//
// WORD picks the rows whose interface or job has it. A ratio near 10 is linear, and a lower one shows a fixed cost.
import { parseArgs } from "node:util";
import * as cli from "./features/cli.mjs";
import * as library from "./features/library.mjs";
import * as mcp from "./features/mcp.mjs";
import { enterScratchFolder, printHeader, printRow, whole } from "./features/measure.mjs";
import * as studio from "./features/studio.mjs";

/**
 * Each has `jobs`, `measure` and perhaps `close`. A job is `[size, unit, prepare]`: given a size, `prepare` makes the
 * input, which is not timed, and returns what `measure` takes. A job that has no size is only that function.
 */
const interfaces = { library, CLI: cli, MCP: mcp, studio };

async function figuresOf(job, measure) {
  if (!Array.isArray(job)) {
    const { ms, mb } = await measure(await job());
    return ["", whole(ms), "", "", whole(mb)];
  }
  const [size, unit, prepare] = job;
  const usual = await measure(await prepare(size));
  const large = await measure(await prepare(10 * size));
  return [
    `${whole(size)} ${unit}`,
    whole(usual.ms),
    whole(large.ms),
    (large.ms / usual.ms).toFixed(1),
    whole(large.mb),
  ];
}

const { only } = parseArgs({ options: { only: { type: "string", default: "" } } }).values;
const chosen = Object.entries(interfaces).flatMap(([through, { jobs, measure }]) =>
  Object.entries(jobs)
    .filter(([name]) => `${through} ${name}`.toLowerCase().includes(only.toLowerCase()))
    .map(([name, job]) => ({ through, name, job, measure })),
);
if (chosen.length === 0) throw new Error(`No interface or job has "${only}" in its name.`);

enterScratchFolder();
printHeader(["Through", "Job", "Usual size", "CPU ms", "At 10×", "Ratio", "Peak MB"]);
try {
  for (const { through, name, job, measure } of chosen) printRow([through, name, ...(await figuresOf(job, measure))]);
} finally {
  for (const { close } of Object.values(interfaces)) await close?.();
}
