import { setTimeout as sleep } from "node:timers/promises";
import { InputError, isInputError } from "@sondage/core";
import type { Transport } from "@sondage/llm";
import { lost } from "./protocol.ts";
import { type QueueAddress, shownAddress } from "./redis.ts";
import { Session } from "./session.ts";

/** Workers are often started together with the run. */
const WAIT_FOR_WORKER_MS = 5000;
const POLL_MS = 100;

/**
 * Carries a runner's calls to workers. A job is one attempt and is never sent to a provider twice, so the runner's
 * spending cap, pacing and retries hold over all the workers. Close it after the runner.
 * @throws InputError if the server cannot be used.
 */
export async function queueTransport(address: QueueAddress): Promise<Transport> {
  let session = await Session.open(address);
  let opening: Promise<Session> | undefined;

  async function current(): Promise<Session> {
    if (!session.ended) return session;
    opening ??= Session.open(address).finally(() => (opening = undefined));
    session = await opening;
    return session;
  }

  return {
    async prepare(provider) {
      const until = performance.now() + WAIT_FOR_WORKER_MS;
      while (!(await (await current()).countWorkers(provider).catch(session.end))) {
        if (performance.now() > until) {
          throw new InputError(
            `${session.noWorker(provider)}. On a machine that has its key or its server, start one with: ` +
              `sondage worker --queue URL --providers ${provider}`,
          );
        }
        await sleep(POLL_MS);
      }
    },
    async send(job, signal) {
      try {
        return await (await current()).send(job, signal);
      } catch (error) {
        if (isInputError(error)) return lost(`Cannot reach the queue at ${shownAddress(address)}`, false);
        throw error;
      }
    },
    async close() {
      await opening?.catch(() => {});
      session.end();
    },
  };
}
