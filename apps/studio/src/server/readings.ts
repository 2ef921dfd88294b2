import { analyseRun, type Outputs, type SavedRun } from "@sondage/study";
import { Answers } from "./answers.ts";

/** How many analyses and tables stay in memory. */
const REMEMBERED = 4;

/** The analyses and tables that were read last. A run that ends again is read again. */
export class Readings {
  private readonly memory = new Map<string, unknown>();

  private remembered<T>(run: SavedRun, what: string, make: () => T): T {
    const key = JSON.stringify([run.folder, run.ending.ended_at, what]);
    const value = (this.memory.get(key) as T | undefined) ?? make();
    this.memory.delete(key);
    this.memory.set(key, value);
    if (this.memory.size > REMEMBERED) this.memory.delete(this.memory.keys().next().value!);
    return value;
  }

  /** `made` is the analysis that a run ended with, which spares making it again. */
  analysis(run: SavedRun, made?: Outputs): Outputs {
    return this.remembered(run, "analysis", () => made ?? analyseRun(run));
  }

  answers(run: SavedRun, table: string): Answers {
    return this.remembered(run, `table ${table}`, () => new Answers(run, table));
  }
}
