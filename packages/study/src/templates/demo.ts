import { cp } from "node:fs/promises";
import { join } from "node:path";
import { readStudy } from "../file/study.ts";
import { type RunOptions, type RunResult, runStudy } from "../run/run.ts";
import { inScratch } from "../scratch.ts";
import { demos, templateNamed } from "./index.ts";
import { writeTemplate } from "./template.ts";

/** Runs a bundled study on the demo model, and leaves its files in the run folder's `study/` to start from. */
export async function runDemo(kind: string, options: RunOptions): Promise<RunResult> {
  const template = templateNamed(kind, demos);
  return inScratch(async (scratch) => {
    const [path] = await writeTemplate(template, join(scratch, "study.yaml"));
    const result = await runStudy(await readStudy(path!, { model: "demo" }), options);
    await cp(scratch, join(options.out, "study"), { recursive: true, force: false });
    return result;
  });
}
