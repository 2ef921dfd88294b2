import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import axe from "axe-core";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launch, PATIENCE_MS } from "./studio.ts";

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim() });
});
afterAll(() => browser.close());

/**
 * Runs in the page, and gives it `settled()`: every edit is saved, and every answer has arrived and been drawn. Until
 * then a problem or a list may yet appear, and move a button between the press and the release of a click.
 */
function watchRequests() {
  let open = 0;
  let begun = 0;
  for (const [owner, name] of [
    [window, "fetch"],
    ...["json", "text", "blob"].map((each) => [Response.prototype, each]),
  ]) {
    const real = owner[name];
    owner[name] = function (...args) {
      open++;
      begun++;
      return real.apply(this, args).finally(() => open--);
    };
  }
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const idle = () =>
    open === 0 && document.querySelector("main") && !document.querySelector(".saved")?.textContent.includes("Saving");
  window.settled = async () => {
    for (;;) {
      const before = idle() && begun;
      // A component that has just been drawn asks for its data in the next frame.
      await frame();
      await frame();
      if (idle() && before === begun) return;
    }
  };
}

/** A studio, open in a tab. The test fails on any script error, breach of the page's policy or request to elsewhere. */
export async function visit(files = {}, env = {}) {
  const studio = await launch(files, env);
  const context = await browser.newContext({ viewport: { width: 1366, height: 820 } });
  context.setDefaultTimeout(PATIENCE_MS);
  await context.addInitScript(watchRequests);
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
  const settled = () => page.evaluate("settled()");
  async function click(target) {
    await target.waitFor();
    await settled();
    await target.click();
    await settled();
  }
  const press = (name) => click(byRole("button", name));
  const follow = (name) => click(byRole("link", name));
  const within = (navigation) => (name) =>
    click(page.getByRole("navigation", { name: navigation }).getByRole("link", { name }));
  const step = within("Steps");
  await settled();
  return {
    page,
    settled,
    click,
    press,
    follow,
    field: (name) => page.getByLabel(name, { exact: true }).and(page.locator("input, select, textarea")).first(),
    see: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    step,
    tab: within("Results"),

    /** From any step to the report. */
    async run() {
      await step("Run");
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
      const sent = page.waitForRequest((request) => request.method() === "POST");
      await chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
      await sent;
      await settled();
    },

    /** Clean under axe, and no wider than the window: on a laptop in light, and on a phone in dark. */
    async expectAccessible() {
      await settled();
      await page.evaluate(axe.source);
      for (const [width, colorScheme] of [
        [390, "dark"],
        [1366, "light"],
      ]) {
        await page.setViewportSize({ width, height: 820 });
        await page.emulateMedia({ colorScheme });
        // Colours are measured wrongly while they fade.
        await page.waitForFunction("document.getAnimations().every(({ playState }) => playState !== 'running')");
        const { violations } = await page.evaluate("axe.run()");
        expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`))).toEqual(
          [],
        );
        expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(width);
      }
    },
  };
}
