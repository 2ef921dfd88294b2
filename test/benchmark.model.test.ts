import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { cfpbStudy } from "./cfpb-study.mjs";
import { cliPath, scratch } from "./cli.ts";
import { describeReference } from "./reference.ts";

const withLocalModel = fileURLToPath(new URL("../scripts/with-local-model.mjs", import.meta.url));

describeReference("a real model behind llama-server", () => {
  // The time limit allows for the first use, which downloads the model.
  test("gives at least 95% valid answers to numbered scales, worded scales and choices", async () => {
    const study = cfpbStudy({ n: 4, keep: (_, index) => [0, 8, 26, 36, 37].includes(index) });
    const project = scratch({ "study.json": { ...study, model: "openai:smollm2" } });
    const run = [process.execPath, cliPath, "run", project.path("study.json"), "--max-concurrent", "1"];
    await promisify(execFile)(process.execPath, [withLocalModel, ...run]);

    const { status, simulated, counts, benchmark } = project.json("study.run/summary.json");
    expect({ status, simulated }).toEqual({ status: "complete", simulated: false });
    expect(counts.valid).toBeGreaterThanOrEqual(0.95 * 20);
    expect(benchmark.fidelity.items).toHaveLength(5);
  }, 900_000);
});
