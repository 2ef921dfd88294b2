import { execFile } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { cliPath, scratch } from "./cli.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const pages = ["README.md", ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith(".md"),
);
const read = (page) => readFileSync(join(root, page), "utf8");
const FENCE = /^```(.*)\n([\s\S]*?)^```$/gm;

// A fence with title="NAME" is written to that file. In a plain `sh` fence, each `sondage` command must succeed.
test.each(pages)("the examples in %s run", async (page) => {
  const { folder, write, environment } = scratch({}, { NODE: process.execPath, CLI: cliPath });
  cpSync(join(root, "examples"), join(folder, "examples"), {
    recursive: true,
    filter: (path) => !path.endsWith(".run"),
  });
  for (const [, info, body] of read(page).matchAll(FENCE)) {
    const file = info.match(/title="(.+)"/)?.[1];
    if (file) write(file, body);
    if (info !== "sh") continue;
    for (const line of body.replaceAll("\\\n", " ").split("\n")) {
      if (!line.startsWith("sondage ")) continue;
      const script = `sondage() { "$NODE" "$CLI" "$@"; }\n${line}`;
      await promisify(execFile)("sh", ["-c", script], { cwd: folder, env: environment(), maxBuffer: 2 ** 26 });
    }
  }
});

test.each(pages)("the links in %s lead somewhere", (page) => {
  const links = [
    ...read(page)
      .replace(FENCE, "")
      .matchAll(/\]\((?!https?:|#)([^)#]+)/g),
  ].map((match) => match[1]);
  expect(links.filter((link) => !existsSync(join(root, dirname(page), link)))).toEqual([]);
});
