import { once } from "node:events";
import type { WorkerEvent } from "@sondage/queue";
import type { Command } from "commander";
import { commaList, count, queueAddress } from "../options.ts";

interface Flags {
  queue: string;
  providers?: string[];
  maxConcurrent?: number;
}

/** An outage fails every call alike, so one line stands for each kind of fault for this long. */
const REPEAT_MS = 10_000;

export function worker(program: Command): void {
  program
    .command("worker")
    .description("answer the calls of runs made with --queue, using this machine's keys and servers")
    .requiredOption("--queue <url>", "the Redis or Valkey server, such as redis://host:6379")
    .option("--providers <a,b>", "the providers to serve (default: each that has a key or an address set)", commaList)
    .option("--max-concurrent <n>", "the most calls in flight to each (default: found from its latency)", count)
    .action(async ({ queue, ...flags }: Flags, command: Command) => {
      const { startWorker } = await import("@sondage/queue");
      const output = (await import("../output.ts")).outputFor(command);
      const totals = { answered: 0, failed: 0 };
      const toldAt = new Map<string, number>();
      const tell = (topic: string, message: string): void => {
        if (Date.now() - (toldAt.get(topic) ?? 0) < REPEAT_MS) return;
        toldAt.set(topic, Date.now());
        output.notice(message);
      };
      const onEvent = (event: WorkerEvent): void => {
        output.stream(event);
        if (event.type === "answered" || event.type === "failed") totals[event.type]++;
        if (event.type === "failed")
          tell(event.provider + event.fault.kind, `${event.provider}: ${event.fault.message}`);
        if (event.type === "error") tell("queue", `The queue reported: ${event.message}`);
        if (event.type === "disconnected") output.notice("Lost the connection to the queue. Trying again.");
        if (event.type === "ready") {
          output.notice(`Worker ${event.name} is serving ${event.providers.join(", ")} from ${event.queue}.`);
        }
      };
      const running = await startWorker({ ...queueAddress(queue), ...flags, onEvent });
      await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
      output.notice("Finishing the calls in hand. Press Ctrl-C again to leave at once.");
      for (const signal of ["SIGINT", "SIGTERM"]) process.removeAllListeners(signal);
      await running.close();
      output.result(totals, `Calls answered: ${totals.answered}. Attempts failed: ${totals.failed}.`);
    });
}
