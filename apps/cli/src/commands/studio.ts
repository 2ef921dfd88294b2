import { once } from "node:events";
import type { Command } from "commander";
import { wholeNumber } from "../options.ts";

export function studio(program: Command): void {
  program
    .command("studio")
    .description("build, run and read the studies in this folder, in a browser")
    .option("--port <n>", "the port on this machine (default: any free one)", wholeNumber)
    .option("--no-open", "print the address, and open no browser")
    .action(async (flags: { port?: number; open: boolean }, command: Command) => {
      const output = (await import("../output.ts")).outputFor(command);
      const { url, close } = await (await import("@sondage/studio")).startStudio({ port: flags.port });
      const stopped = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
      output.result({ url }, url);
      output.notice("The studio is at this address. Whoever has it can spend on your keys. Press Ctrl-C to stop.");
      // With no browser to open, the printed address is enough.
      if (flags.open) (await (await import("open")).default(url)).on("error", () => {});
      await stopped;
      output.notice("Stopping, and saving any answers in flight.");
      await close();
    });
}
