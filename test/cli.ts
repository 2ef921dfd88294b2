import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const cliPath = fileURLToPath(new URL("../apps/cli/dist/index.js", import.meta.url));

/**
 * A folder that lasts for one test, in which to run the built command. The command sees none of the machine's keys or
 * settings. A file that is not given as text is written as JSON.
 */
export function scratch(files = {}, env = {}) {
  const folder = mkdtempSync(join(tmpdir(), "sondage-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name) => join(folder, name);
  const read = (name) => readFileSync(path(name), "utf8");
  let commands = 0;
  /** Each command draws other seeds than the one before it, as it would by chance. */
  const environment = () => ({
    PATH: process.env.PATH,
    HOME: folder,
    NODE_OPTIONS: `--import=${new URL("known-draws.mjs", import.meta.url)}`,
    FIRST_DRAW: String(1000 * ++commands),
    ...env,
  });
  function write(name, content) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(
      path(name),
      typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
  }
  /** Starts the command, under a `launcher` if given. Arguments are a list, or one string that is split at spaces. */
  function start(args, more = {}, launcher = []) {
    const options = { cwd: folder, env: { ...environment(), ...more } };
    const [program, ...rest] = [...launcher, process.execPath, cliPath];
    const child = spawn(program, [...rest, ...(Array.isArray(args) ? args : args.split(" "))], options);
    onTestFinished(() => void child.kill("SIGKILL"));
    const done = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return { child, done: done.then(([stdout, stderr, [code]]) => ({ code, stdout, stderr })) };
  }
  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    folder,
    path,
    read,
    write,
    environment,
    start,
    json: (name) => JSON.parse(read(name)),
    sondage: (args, more?) => start(args, more).done,
  };
}
