import { expect, test } from "vitest";
import { visit } from "./browser.ts";
import { eventually, gate, provider, survey } from "./studio.ts";

const paid = { model: "openai:small", price: { input: 100, output: 100 } };

test("a run outlives its tab, and a stopped one resumes without paying twice", async () => {
  const { held, release } = gate();
  const { server, env } = await provider(async ({ index }) => (index < 5 ? "1" : held.then(() => "1")));
  const panel = { n: 700, margins: { age: { young: 1, old: 1 } } };
  const studio = await visit({ "s.json": survey({ title: "Pets", panel, price: paid.price }) }, env);
  await studio.follow(/Pets/);
  await studio.step("Run");
  await studio.field("Model").selectOption("openai:small");
  await studio.settled();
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
  expect(await again.field("Spending cap, in dollars").inputValue()).toBe("50");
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

  const { field, press, see, follow, settled } = await studio.open(`${studio.origin}/study/design?study=s.json`);
  await press("Remove question 1");
  await eventually(() => studio.json("s.json").instrument.items).toBeUndefined();
  await press("Undo");
  await eventually(() => studio.json("s.json").instrument.items).toHaveLength(1);
  await press("Redo");
  expect(studio.json("s.json").instrument.items).toBeUndefined();
  await press("Undo");
  await see(/^Saved$/);
  await settled();

  studio.write("s.json", survey({ title: "Edited elsewhere" }));
  await field("Title").fill("Mine");
  await see("This file was changed somewhere else");
  expect(studio.json("s.json").title).toBe("Edited elsewhere");
  await follow("Sondage");
  await see("Edits not saved");
  await follow(/Edited elsewhere/);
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
  await studio.click(field("Microdata file"));
  await studio.upload("Upload", "my people.csv", "job;region\nnurse;north\nbaker;south\nclerk;north\n");
  await eventually(() => studio.read("s.json")).toMatch(/"data": "my.people.csv"/);
  await see(/^Saved$/);
  await press("Add column");
  await eventually(() => studio.page.locator("datalist option[value=region]").count()).toBeGreaterThan(0);
  await field("Column 1").fill("job");
  await see(/Job: (nurse|baker|clerk)/);
  await press("Add column region");
  expect(studio.json("s.json").panel.columns).toEqual(["job", "region"]);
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
  const { page, see, settled } = await visit();
  const focusedName = () => page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.innerText");
  async function choose(name) {
    await page
      .getByRole("link", { name })
      .or(page.getByRole("button", { name, disabled: false }))
      .first()
      .waitFor();
    await settled();
    for (let presses = 0; !name.test((await focusedName()).trim()); presses++) {
      expect(presses, `Tab never reached ${name}`).toBeLessThan(100);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
  }
  await choose(/^Survey/);
  await choose(/^Which should the city/);
  await see("Settings and reply format");
  await settled();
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
  await eventually(() => pilot.getByRole("combobox", { name: "File", exact: true }).inputValue()).toBe("pilot.csv");
  await pilot.getByLabel("Sample").selectOption("Random");
  await studio.press("Update the results");
  await studio.see("60 new calls");
  await follow("Run");
  await studio.press("Resume with 60 calls");
  await studio.see("Finished");
  await follow("See the results");
  await studio.see(/corrected/i);
  await studio.expectAccessible();
  await studio.tab("Downloads");
  await studio.press("Replication bundle: Zip");
  await studio.see("data on real respondents");
  expect((await studio.download(/^I may share/)).name).toBe("replication-simulated.zip");
});

test("an upload that ends late keeps the edits that were made meanwhile", async () => {
  const studio = await visit({ "s.json": survey({ title: "Pets", panel: { data: "", columns: ["job"] } }) });
  const { page, field, settled } = studio;
  await studio.follow(/Pets/);
  await studio.step("Panel");
  const { held, release } = gate();
  await page.route(/study\/files.*name=/, (route) => held.then(() => route.continue()));
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "people.csv", mimeType: "text/csv", buffer: Buffer.from("job\nnurse\n") });
  await page.getByRole("img", { name: "Uploading" }).waitFor();
  await page.getByRole("link", { name: "Questions" }).press("Enter");
  await field("Title").fill("Pets at work");
  release();
  await settled();
  expect(studio.json("s.json")).toMatchObject({ title: "Pets at work", panel: { data: "people.csv" } });
});

test("a look at another type, source or model loses nothing, and passes on no price", async () => {
  const { env } = await provider(() => "1", { models: ["small", "large"] });
  const text = `model: openai:small
price: {input: 1, output: 2}
panel:
  n: 20
  margins:
    # From the census
    age: {young: 0.50, old: 0.50}
instrument:
  items:
    - {id: agent, type: choice, text: Which?, options: [007, 008]}
`;
  const studio = await visit({ "s.yaml": text }, env);
  const { field, press, step, see } = studio;
  await studio.follow(/s\.yaml/);
  for (const type of ["Open answer", "Multiple choice", "Single choice"]) await field("Type").selectOption(type);
  await step("Panel");
  await press("A pack");
  await press("Shares");
  expect(studio.read("s.yaml")).toBe(text);

  await step("Run");
  await field("Model").selectOption("openai:large");
  await see("price is not known");
  await field("Model").selectOption("openai:small");
  await see("Spending cap, in dollars");
});

test.each([
  ["alone", "# Wave 2\nitems:\n  - {id: pet, type: choice, text: Which pet?, options: [cat, dog]}\n"],
  [
    "under its key",
    "# Wave 2\ninstrument:\n  items:\n    - {id: pet, type: choice, text: Which pet?, options: [cat, dog]}\n",
  ],
])("a questionnaire in a file of its own, %s, is edited there", async (_, text) => {
  const study = JSON.stringify(survey({ title: "Pets", instrument: "../shared/q.yaml" }));
  const studio = await visit({ "pets/s.json": study, "shared/q.yaml": text });
  const { page, field, press, see } = studio;
  await studio.follow(/Pets/);
  await field("Option 2").fill("cat");
  await page.getByRole("group", { name: "Question 1" }).locator(".problem").waitFor();
  await studio.expectAccessible();
  await press("Undo");
  expect(studio.read("shared/q.yaml")).toBe(text);
  await field("Option 2").fill("hamster");
  await eventually(() => page.getByRole("region", { name: "Prompt preview" }).innerText()).toContain("hamster");
  expect(studio.read("shared/q.yaml")).toBe(text.replace("dog", "hamster"));
  expect(studio.read("pets/s.json")).toBe(study);
  await studio.run();
  await see("hamster");

  await studio.step("File");
  await field("shared/q.yaml").fill("items: [");
  await see(/^Line 1 of .*q\.yaml/);
  await studio.step("Questions");
  await see("cannot be read as a questionnaire");
});
