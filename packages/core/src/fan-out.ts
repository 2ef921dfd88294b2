import type { Runner } from "./call.ts";
import { isParked, Parked } from "./parked.ts";

/** How one task ended. `index` is its input's position. */
export type Settled<I, T> = { index: number; input: I } & ({ parked: null; value: T } | { parked: Parked });

/**
 * Runs a task for each input, `runner.width` at a time, and yields each as it ends. This is the one place that catches
 * `Parked`: the slot is freed and the rest go on. Any other error is thrown once the tasks under way have ended, so
 * that what they paid for is stored.
 */
export async function* fanOut<I, T>(
  runner: Pick<Runner, "width">,
  inputs: Iterable<I>,
  task: (input: I, index: number) => Promise<T>,
): AsyncGenerator<Settled<I, T>> {
  const waiting = inputs[Symbol.iterator]();
  const ended: Settled<I, T>[] = [];
  const faults: unknown[] = [];
  let started = 0;
  let running = 0;
  let wake = (): void => {};
  const nextEnd = () => new Promise<void>((resolve) => (wake = resolve));

  async function run(input: I, index: number): Promise<void> {
    running++;
    try {
      ended.push({ index, input, parked: null, value: await task(input, index) });
    } catch (error) {
      if (isParked(error)) ended.push({ index, input, parked: error });
      else faults.push(error);
    }
    running--;
    wake();
  }

  try {
    while (faults.length === 0) {
      while (running < runner.width && faults.length === 0) {
        const next = waiting.next();
        if (next.done) break;
        void run(next.value, started++);
      }
      if (ended.length > 0) yield* ended.splice(0);
      else if (running > 0) await nextEnd();
      else break;
    }
  } finally {
    while (running > 0) await nextEnd();
  }
  if (faults.length > 0) throw faults[0];
}

/** Every task's outcome, in the order of the inputs. */
export async function settleAll<I, T>(
  runner: Pick<Runner, "width">,
  inputs: Iterable<I>,
  task: (input: I, index: number) => Promise<T>,
): Promise<Settled<I, T>[]> {
  const results: Settled<I, T>[] = [];
  for await (const settled of fanOut(runner, inputs, task)) results[settled.index] = settled;
  return results;
}

/** Every task's value, for a step that needs them all. It tries each one, then parks if any did. */
export async function needAll<I, T>(
  runner: Pick<Runner, "width">,
  inputs: Iterable<I>,
  task: (input: I, index: number) => Promise<T>,
): Promise<T[]> {
  return (await settleAll(runner, inputs, task)).map((settled) => {
    if (settled.parked) throw new Parked("earlier", settled.parked.message);
    return settled.value;
  });
}
