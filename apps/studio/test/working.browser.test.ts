import { expect, test } from "vitest";
import { eventually, visit } from "./browser.ts";
import { provider, survey } from "./studio.ts";

const paid = { model: "openai:small", price: { input: 100, output: 100 } };

test("a run outlives its tab, and a stopped one resumes without paying twice", async () => {
  let release = () => {};
  const held = new Promise((resolve) => (release = resolve));
  const { server, env } = await provider(async ({ index }) => (index < 5 ? "1" : held.then(() => "1")));
  const panel = { n: 700, margins: { age: { young: 1, old: 1 } } };
  const studio = await visit({ "s.json": survey({ title: "Pets", panel, price: paid.price }) }, env);
  await studio.follow(/Pets/);
  await studio.step("Run");
  await studio.field("Model").selectOption("openai:small");
  await studio.field("Spending cap, in dollars").fill("50");
  await studio.press("Run 700 calls");
  await studio.page.getByRole("list", { name: "The latest answers" }).getByText("pet").first().waitFor();
  await studio.expectAccessible();
  await studio.page.close();

  const again = await studio.open(studio.origin);
  await again.follow(/Pets/);
  await again.press("Stop");
  await again.see("Stopping");
  release();
  await again.see("This run is incomplete");
  expect(server.requests.length).toBeLessThan(700);
  await again.press(/^Resume with/);
  await again.see("Finished");
  expect(server.requests.length).toBe(700);
  expect(studio.json("s.json").model).toBe("openai:small");
});

test("an edit survives its tab, can be undone, and never overwrites another program's", async () => {
  const studio = await visit({ "s.json": survey({ title: "Pets" }) });
  await studio.follow(/Pets/);
  await studio.field("Title").fill("Pets at home");
  await studio.page.close({ runBeforeUnload: true });
  await eventually(() => studio.json("s.json").title).toBe("Pets at home");

  const { field, press, see } = await studio.open(`${studio.origin}/study/design?study=s.json`);
  await press("Remove question 1");
  await eventually(() => studio.json("s.json").instrument.items).toBeUndefined();
  await press("Undo");
  await eventually(() => studio.json("s.json").instrument.items).toHaveLength(1);
  await see("Saved");

  studio.write("s.json", survey({ title: "Edited elsewhere" }));
  await field("Title").fill("Mine");
  await see("This file was changed somewhere else");
  expect(studio.json("s.json").title).toBe("Edited elsewhere");
  await press("Keep mine");
  await eventually(() => studio.json("s.json").title).toBe("Mine");
});

test("markup in a title, a persona or a reply shows as text", async () => {
  const markup = (who) => `<b id="made">${who}</b>`;
  const { env } = await provider(() => markup("reply"));
  const panel = { personas: [1, 2, 3, 4].map((n) => ({ job: markup(`persona ${n % 2}`) })) };
  const instrument = { items: [{ id: "say", type: "open", text: markup("question") }] };
  const studio = await visit({ "s.json": survey({ ...paid, title: markup("title"), panel, instrument }) }, env);
  async function expectText(who) {
    await studio.see(markup(who));
    expect(await studio.page.locator("#made").count()).toBe(0);
  }
  await expectText("title");
  await studio.follow(/title/);
  await expectText("question");
  await studio.step("Panel");
  await expectText("persona 1");
  await studio.run();
  await expectText("reply");
  await studio.tab("Answers");
  await expectText("reply");
  await studio.press("Open row 1");
  await studio.page.getByRole("dialog").getByText(markup("persona 1")).waitFor();
  await expectText("reply");
});

test("a panel comes from uploaded microdata or a pack, and two seeds are compared", async () => {
  const studio = await visit({ "s.json": survey({ title: "Pets" }) });
  const { press, field, see, follow } = studio;
  await follow(/Pets/);
  await studio.step("Panel");
  await press("A pack");
  await see("resemble US adults in 2016.");
  await press("Your data");
  await field("Microdata file").click();
  await studio.upload("Upload", "my people.csv", "job;region\nnurse;north\nbaker;south\nclerk;north\n");
  await eventually(() => studio.read("s.json")).toMatch(/"data": "my.people.csv"/);
  await see("Saved");
  await press("Add column");
  await eventually(() => studio.page.locator("datalist option[value=region]").count()).toBeGreaterThan(0);
  await field("Column 1").fill("job");
  await see(/Job: (nurse|baker|clerk)/);
  await studio.expectAccessible();
  await studio.run();

  await follow("Run");
  await field("Seed").fill("2");
  await studio.run();
  await follow("Compare");
  await see("s.2.run");
  await studio.page.locator(".report section").first().waitFor();
  await studio.expectAccessible();
  await follow("Sondage");
  await see("Tick two or more to compare");
  await studio.expectAccessible();
});

test("a Qualtrics file becomes a study, whose questions can be put into rounds with a branch", async () => {
  const studio = await visit({ "s.json": survey() });
  const { page, press, field } = studio;
  await studio.sondage("convert s.json pets.qsf");
  await studio.upload(/^Import/, "pets.qsf", studio.read("pets.qsf"));
  await eventually(() => page.getByRole("region", { name: "Prompt preview" }).innerText()).toContain("Which pet?");
  await field("More settings for the questionnaire").selectOption("Rounds");
  await press("Branches");
  await field("More settings for Branch 1").selectOption("Else");
  await field("Else").fill("__end__");
  await eventually(() => studio.read("pets/study.yaml")).toMatch(/rounds:[\s\S]*Which pet\?[\s\S]*else: __end__/);
  await studio.run();
});

test("the keyboard alone builds, runs and downloads, and reaches every control of a form", async () => {
  const { page, see } = await visit();
  const focusedName = () => page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.innerText");
  async function choose(name) {
    await page
      .getByRole("link", { name })
      .or(page.getByRole("button", { name, disabled: false }))
      .first()
      .waitFor();
    for (let presses = 0; !name.test((await focusedName()).trim()); presses++) {
      expect(presses, `Tab never reached ${name}`).toBeLessThan(100);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
  }
  await choose(/^Survey/);
  await choose(/^Which should the city/);
  await see("Settings and reply format");
  await page.evaluate("addEventListener('focusin', ({ target }) => { target.dataset.reached = '' })");
  const missed = page.locator(":is(a, button, input, select, textarea, summary):visible:not([data-reached])");
  for (let presses = 0; presses < 100; presses++) await page.keyboard.press("Tab");
  expect(await missed.evaluateAll((all) => all.map((each) => each.outerHTML))).toEqual([]);

  for (const name of [/^Run$/, /^Run \d/, /^See the results$/, /^Downloads$/]) await choose(name);
  const [file] = await Promise.all([page.waitForEvent("download"), choose(/^Responses: Excel$/)]);
  expect(file.suggestedFilename()).toBe("responses-simulated.xlsx");
});

test("a file with faults opens, and each can be mended where it is", async () => {
  const text = "title: Pets\nmodel: demo\npanel: {personas: [a vet]}\ninstrument:\n  items:\n";
  const items = ["{id: a, type: open, text: Why?, colour: red}", "{id: b, type: choice, text: Which?, options: cat}"];
  const studio = await visit({ "s.yaml": text + items.map((item) => `    - ${item}\n`).join("") });
  const { follow, press, see, field } = studio;
  await follow(/Pets/);
  await follow(/1 › Colour/);
  await press("Remove Colour");
  await follow(/2 › Options/);
  await press("Change it to a list");
  await press("Add option");
  await field("Option 2").fill("dog");
  await see("What the model is sent");

  await studio.step("File");
  await field("s.yaml").fill(`${text}  - [`);
  await see(/^Line \d/);
  await follow("Sondage");
  await follow(/Unreadable/);
  await see("Check the indentation");
});

test("a pilot is uploaded and asked, and corrects the estimates", async () => {
  const studio = await visit({ "s.json": survey({ title: "Pets" }) });
  const { page, follow } = studio;
  await follow(/Pets/);
  await studio.run();
  await studio.tab("Human data");
  const people = Array.from({ length: 60 }, (_, n) => `${n % 2 ? "young" : "old"},${n % 3 ? "cat" : "dog"}\n`);
  const pilot = page.getByRole("group", { name: "Correction from a human pilot" });
  await pilot
    .locator("input[type=file]")
    .setInputFiles({ name: "pilot.csv", mimeType: "text/csv", buffer: Buffer.from(`age,pet\n${people.join("")}`) });
  await pilot.getByLabel("Sample").selectOption("Random");
  await studio.press("Update the results");
  await studio.see("60 new calls");
  await follow("Run");
  await studio.press("Resume with 60 calls");
  await follow("See the results");
  await studio.see(/corrected/i);
  await studio.expectAccessible();
  await studio.tab("Downloads");
  await studio.press("Replication bundle: Zip");
  await studio.see("data on real respondents");
  expect((await studio.download(/^I may share/)).name).toBe("replication-simulated.zip");
});
