import { setFlagsFromString } from "node:v8";
import { loadPlugins } from "@sondage/study";

/** What every command needs before it starts, and `--help` does not. */
export function prepare(plugins: string[] | undefined): Promise<void> {
  // Where memory is plentiful, V8 lets garbage grow to three times the live data. A large run would pass 1 GB.
  setFlagsFromString("--heap-growing-percent=30");
  return loadPlugins(plugins);
}
