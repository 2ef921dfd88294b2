import type { Command } from "commander";
import type { MessageOutput } from "./output.ts";

type Work = (packs: typeof import("./packs.ts"), output: MessageOutput, command: Command) => Promise<void>;

/** An action that loads the code for packs only when it is run. */
export function packAction(work: Work): (this: Command) => Promise<void> {
  return async function () {
    const { messageOutputFor } = await import("./output.ts");
    await work(await import("./packs.ts"), messageOutputFor(this), this);
  };
}
