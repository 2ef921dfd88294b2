import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { packages, pnpm, readJson, root, sh, withSiblings } from "./workspace.ts";

// These tests pack what `pnpm run build` made, and clone what is committed.
vi.setConfig({ testTimeout: 900_000, hookTimeout: 300_000 });

const work = mkdtempSync(join(tmpdir(), "sondage-install-"));
const tarball = ({ name, version }) => join(work, `${name.replace("@", "").replace("/", "-")}-${version}.tgz`);
const tarballsFor = (name) =>
  packages
    .filter((each) => withSiblings(name).includes(each.name))
    .map(tarball)
    .join(" ");
const INSTALL = "npm install --no-audit --no-fund --prefer-offline";

function emptyFolder(name) {
  const folder = join(work, name.replace("/", "-"));
  mkdirSync(folder);
  return folder;
}

beforeAll(() => sh(`${pnpm} --filter "./packages/*" --filter "./apps/*" pack --pack-destination ${work}`));
afterAll(() => rmSync(work, { recursive: true, force: true }));

describe.each(packages)("$name", (manifest) => {
  test("passes publint and the types check, and carries its README and licence", async () => {
    await sh(`node_modules/.bin/publint run ${tarball(manifest)} --strict`);
    if (manifest.exports) await sh(`node_modules/.bin/attw ${tarball(manifest)} --profile esm-only`);
    expect((await sh(`tar -tzf ${tarball(manifest)}`)).split("\n")).toEqual(
      expect.arrayContaining(["package/README.md", "package/LICENSE"]),
    );
  });

  test.runIf(manifest.exports)("has a README example that runs with only what it declares", async () => {
    const project = emptyFolder(manifest.name);
    const [, example] = /^```js\n([\s\S]*?)^```$/m.exec(readFileSync(join(root, manifest.folder, "README.md"), "utf8"));
    writeFileSync(join(project, "package.json"), "{}");
    writeFileSync(join(project, "example.mjs"), example);
    await sh(`${INSTALL} ${tarballsFor(manifest.name)}`, project);
    expect(await sh("node example.mjs", project)).not.toBe("");
    if (manifest.name !== "@sondage/conjoint") return;
    const heavy = ["openai", "@anthropic-ai", "libsql", "react"];
    expect(heavy.filter((name) => existsSync(join(project, "node_modules", name)))).toEqual([]);
  });
});

/** Starts a command that goes on running, and gives the first line of its output that matches. */
async function firstLine(command, args, cwd, pattern, input = "") {
  const child = spawn(command, args, { cwd, env: { PATH: process.env.PATH, HOME: cwd } });
  onTestFinished(() => void child.kill());
  child.stdin.write(input);
  const found = new Promise((resolve) => {
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => pattern.test(line) && resolve(pattern.exec(line)[0]));
    }
  });
  return Promise.race([found, once(child, "close").then(([code]) => `It ended with ${code}.`)]);
}

async function expectWorkingCommand(prefix) {
  const sondage = join(prefix, "bin", "sondage");
  await sh(`${sondage} demo --out demo.run && ${sondage} export demo.run --out rows.parquet`, prefix);
  await sh(`${sondage} convert rows.parquet rows.xlsx`, prefix);
  expect(readJson(prefix, "demo.run", "summary.json")).toMatchObject({ status: "complete", simulated: true });

  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const hello = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`;
  expect(await firstLine(sondage, ["mcp-serve"], prefix, /"serverInfo"/, hello)).toBe('"serverInfo"');

  const url = await firstLine(sondage, ["studio", "--no-open", "--port", "0"], prefix, /http:\/\/\S+/);
  const page = await (await fetch(url)).text();
  const script = await fetch(new URL(/src="([^"]+\.js)"/.exec(page)[1], url));
  expect([script.status, script.headers.get("content-type")]).toEqual([200, expect.stringContaining("javascript")]);
}

test("the command works when installed from its tarballs", async () => {
  const prefix = emptyFolder("from-tarballs");
  await sh(`${INSTALL} --global --prefix ${prefix} ${tarballsFor("@sondage/cli")}`, prefix);
  await expectWorkingCommand(prefix);
});

test("the command works when installed from a git URL", async () => {
  const prefix = emptyFolder("from-git");
  const commit = (await sh("git rev-parse HEAD")).trim();
  await sh(`git clone -q ${root} ${work}/origin && git -C ${work}/origin checkout -q -B under-test ${commit}`);
  await sh(`${INSTALL} --global --prefix ${prefix} git+file://${work}/origin#under-test`, prefix);
  await expectWorkingCommand(prefix);
});

test("a changeset versions only its package and those that depend on it", async () => {
  const clone = join(work, "release");
  await sh(`git clone -q ${root} ${clone} && git -C ${clone} checkout -q -B main && rm -f ${clone}/.changeset/*-*.md`);
  writeFileSync(join(clone, ".changeset", "a-change.md"), '---\n"@sondage/conjoint": minor\n---\n\nA change.\n');
  await sh(`${root}/node_modules/.bin/changeset status --output plan.json`, clone);
  const bumped = readJson(clone, "plan.json").releases.flatMap(({ name, type }) => (type === "none" ? [] : name));
  const dependants = packages
    .map(({ name }) => name)
    .filter((name) => withSiblings(name).includes("@sondage/conjoint"));
  expect(bumped).toEqual(expect.arrayContaining(["@sondage/conjoint", "@sondage/study"]));
  expect(bumped.filter((name) => !dependants.includes(name))).toEqual([]);
});
