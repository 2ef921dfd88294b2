import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const root = fileURLToPath(new URL("..", import.meta.url));

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

/** Every published package: its manifest, and its folder within the repository. */
export const packages = ["packages", "apps"].flatMap((parent) =>
  readdirSync(join(root, parent)).map((name) => ({
    folder: join(parent, name),
    ...readJson(root, parent, name, "package.json"),
  })),
);

/** A package's name, and those of the siblings that it depends on, directly or not. */
export function withSiblings(name) {
  const { dependencies = {} } = packages.find((each) => each.name === name);
  const siblings = Object.keys(dependencies).filter((each) => each.startsWith("@sondage/"));
  return [...new Set([name, ...siblings.flatMap(withSiblings)])];
}

// What pnpm and npm tell their own scripts would misdirect an npm that is started from one.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([key]) => !/^npm_(package|lifecycle|exec|command|config_(user_agent|local_prefix))/.test(key),
  ),
);

/** Runs a shell command and returns its output. A failure throws, with all that it printed. */
export async function sh(command, cwd = root) {
  try {
    return (await promisify(execFile)("sh", ["-c", command], { cwd, env, maxBuffer: 2 ** 26 })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

export const pnpm = `npx --yes ${readJson(root, "package.json").packageManager}`;
