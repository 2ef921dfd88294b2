import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import axe from "axe-core";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launch } from "./studio.ts";

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim() });
});
afterAll(() => browser.close());

/** `expect.poll`, with room for a busy machine. */
export const eventually = (read) => expect.poll(read, { timeout: 30_000 });

/** A studio, open in a tab. The test fails on any script error, breach of the page's policy or request to elsewhere. */
export async function visit(files = {}, env = {}) {
  const studio = await launch(files, env);
  const context = await browser.newContext({ viewport: { width: 1366, height: 820 } });
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  context.on("request", (request) => new URL(request.url()).origin !== studio.origin && faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  const open = async (url = studio.url) => tab(await context.newPage(), url);
  return { ...studio, ...(await open()), open };
}

async function tab(page, url) {
  await page.goto(url);
  const byRole = (role, name) => page.getByRole(role, { name, exact: typeof name === "string" }).first();
  const press = (name) => byRole("button", name).click();
  const follow = (name) => byRole("link", name).click();
  return {
    page,
    press,
    follow,
    field: (name) => page.getByLabel(name, { exact: true }).and(page.locator("input, select, textarea")).first(),
    see: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    step: (name) => page.getByRole("navigation", { name: "Steps" }).getByRole("link", { name }).click(),
    tab: (name) => page.getByRole("navigation", { name: "Results" }).getByRole("link", { name }).click(),

    /** From any step to the report. */
    async run() {
      await follow("Run");
      await press(/^Run \d/);
      await byRole("heading", "Finished").waitFor();
      await follow("See the results");
      await page.locator(".report section").first().waitFor();
    },

    async download(name) {
      const [file] = await Promise.all([page.waitForEvent("download"), press(name)]);
      return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
    },

    async upload(button, name, text) {
      const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(button)]);
      const answered = page.waitForResponse((response) => response.request().method() === "POST");
      await chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
      // The form moves as the upload ends, and a click made just then would miss its button.
      await answered;
      await page.getByText("Uploading…").waitFor({ state: "hidden" });
    },

    /** Clean under axe, and no wider than the window: on a laptop in light, and on a phone in dark. */
    async expectAccessible() {
      await page.evaluate(axe.source);
      for (const [width, colorScheme] of [
        [390, "dark"],
        [1366, "light"],
      ]) {
        await page.setViewportSize({ width, height: 820 });
        await page.emulateMedia({ colorScheme });
        const { violations } = await page.evaluate("axe.run()");
        expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`))).toEqual(
          [],
        );
        expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(width);
      }
    },
  };
}
