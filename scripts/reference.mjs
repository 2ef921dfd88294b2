// Writes the reference pages and the JSON Schema from the built command and its schemas: `pnpm run reference`.
// With --check it only says whether they are up to date.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { studyJsonSchemas } from "../packages/study/dist/index.js";
import { keyReference } from "./key-reference.mjs";

const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

function helpSections(path = []) {
  const help = execFileSync(process.execPath, [inRepository("apps/cli/dist/index.js"), ...path, "--help"], {
    encoding: "utf8",
  });
  const own = help
    .replace(/\nGlobal Options:\n( .*\n)+/, "")
    .replace(/^ {2}-h, --help.*\n/m, "")
    .replace(/\nOptions:\n(?! )/, "");
  const listed = /\nCommands:\n((?: .*\n)+)/.exec(help)?.[1] ?? "";
  const children = [...listed.matchAll(/^ {2}([\w-]+)/gm)].map((match) => match[1]).filter((name) => name !== "help");
  const section = `## ${["sondage", ...path].join(" ")}\n\n\`\`\`text\n${own.trim()}\n\`\`\`\n`;
  return [section, ...children.flatMap((name) => helpSections([...path, name]))];
}

const schemas = await studyJsonSchemas();
const files = {
  "docs/commands.md": [
    "# Commands\n\nThe options of `sondage` itself work before or after any command.\n",
    ...helpSections(),
  ].join("\n"),
  "docs/study-file.md": keyReference(schemas.kinds),
  "docs/study.schema.json": `${JSON.stringify(schemas.any)}\n`,
};

for (const [name, text] of Object.entries(files)) {
  if (!process.argv.includes("--check")) writeFileSync(inRepository(name), text);
  else if (readFileSync(inRepository(name), "utf8") !== text) {
    console.error(`${name} is out of date. Run: pnpm run reference`);
    process.exitCode = 1;
  }
}
