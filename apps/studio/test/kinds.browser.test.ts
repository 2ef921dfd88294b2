import { expect, test } from "vitest";
import { visit } from "./browser.ts";
import { eventually } from "./studio.ts";

const preview = ({ page }) => eventually(() => page.getByRole("region", { name: "Prompt preview" }).innerText());

async function expectPromptBehindRow(studio, row, words) {
  await studio.tab("Answers");
  await studio.press(`Open row ${row}`);
  await eventually(() => studio.page.getByRole("dialog").locator(".prompt").allInnerTexts()).toEqual([
    expect.stringMatching(words),
  ]);
  await studio.expectAccessible();
  await studio.page.keyboard.press("Escape");
  await studio.page.locator("dialog").waitFor({ state: "detached" });
}

test("a survey goes from an empty screen to a download, and the command line runs the same file for nothing", async () => {
  const studio = await visit();
  const { page, press, field, see, step, tab, expectAccessible } = studio;
  await see("studies run on the demo model");
  await expectAccessible();
  await press(/^Survey/);

  await press("Add question");
  await field("Question").fill("Would you use a night bus?");
  await field("Type").selectOption("Single choice");
  await press("Add option");
  await field("Option 1").fill("Yes");
  await field("Option 1").press("Enter");
  await field("Option 2").fill("007");
  await press("Show only if");
  await field("Show only if: item").fill("fund");
  await field("Show only if: value").fill("trams");
  await eventually(() => page.locator(".condition .problem").innerText()).toContain('"trams"');
  await expectAccessible();
  await field("Show only if: value").fill("public transit");
  await preview(studio).toMatch(/Would you use a night bus\?[\s\S]*007/);

  await step("Panel");
  await field("Number of personas").fill("40");
  await see("40 personas drawn");
  await expectAccessible();
  await step("Run");
  await see("will be marked as simulated");
  await expectAccessible();
  await studio.run();
  await see("Not benchmarked");
  await see("Order effects");
  await expectAccessible();

  await tab("Subgroups");
  await page.getByRole("combobox", { name: "Split by" }).selectOption("party");
  await studio.click(page.getByRole("checkbox", { name: "right" }));
  await eventually(() => page.locator(".report .legend").first().innerText()).toMatch(/^left\s+neither way$/);
  await expectAccessible();

  await expectPromptBehindRow(studio, 2, /Which should the city fund first/);
  await page.getByRole("combobox", { name: "Item" }).selectOption("fund");
  await press("More filters");
  await page.getByRole("combobox", { name: "Cohort" }).selectOption("young");
  await see("12 of 160 rows");
  await expectAccessible();

  await tab("Human data");
  await studio.upload(
    "Upload",
    "city.csv",
    "item_id,response,share\nfund,public transit,0.5\nfund,road repair,0.3\nfund,parks,0.2\n",
  );
  await eventually(() => field("File").inputValue()).toBe("city.csv");
  await expectAccessible();
  await press("Update the results");
  await eventually(() => page.locator(".report").innerText()).toContain("city.csv");

  await tab("Downloads");
  await expectAccessible();
  const { name, text } = await studio.download("Responses: CSV");
  expect(name).toBe("responses-simulated.csv");
  expect(text.split(/\r?\n/)[0]).toMatch(/synthetic,simulated$/);
  expect(text).toContain('""007""');
  await step("File");
  await expectAccessible();

  expect(studio.read("survey/study.yaml")).toContain("seed: 110 # fixes every draw");
  const { stdout } = await studio.sondage("run survey/study.yaml --dry-run --output-format json");
  expect(JSON.parse(stdout).calls).toBe(0);
});

test("a conjoint gains an attribute and runs", async () => {
  const studio = await visit();
  const { page, press, field } = studio;
  await press(/^Conjoint/);
  await press("Remove Market");
  await press("Add attribute");
  await field("Attribute 5").fill("delivery");
  const levels = page.getByRole("group", { name: "delivery" });
  await levels.getByRole("textbox", { name: "Level 1" }).fill("weekly");
  await levels.getByRole("textbox", { name: "Level 2" }).fill("fortnightly");
  await preview(studio).toMatch(/delivery.*(weekly|fortnightly)/);
  await studio.expectAccessible();
  await studio.run();
  await studio.expectAccessible();
  await studio.tab("Subgroups");
  await studio.see("Marginal mean, with 95% interval");
  await expectPromptBehindRow(studio, 1, /delivery/);
  await studio.tab("Downloads");
  expect((await studio.download("Choices: CSV")).text).toContain("fortnightly");
});

test("materials take a new wording and run", async () => {
  const studio = await visit();
  await studio.press(/^Materials/);
  await studio.field("official").fill("the mayor");
  await preview(studio).toContain("have the mayor argue");
  await studio.expectAccessible();
  await studio.run();
  await studio.expectAccessible();
  await expectPromptBehindRow(studio, 1, /How easy is the text to understand/);
  await studio.page.getByRole("combobox", { name: "Table" }).selectOption("Materials");
  await studio.see("24 rows");
  await expectPromptBehindRow(studio, 1, /In about 60 words/);
  await studio.tab("Downloads");
  const { text } = await studio.download("Materials: CSV");
  expect(text).toContain("have the mayor argue");
  expect(text).toContain("simulated");
});

test("a focus group takes a new question, and its transcript is in the report", async () => {
  const studio = await visit();
  await studio.press(/^Focus group/);
  await studio.press("Add question");
  await studio.field("Question 5").fill("Who would lose out?");
  await studio.press("Move question 5 up");
  await preview(studio).toContain("Who would lose out?");
  await studio.expectAccessible();
  await studio.run();
  expect(await studio.page.locator(".turn.moderator", { hasText: "Who would lose out?" }).count()).toBe(2);
  await studio.expectAccessible();
  await expectPromptBehindRow(studio, 3, /a participant in a focus group/);
  await studio.tab("Downloads");
  const { text } = await studio.download("Report: Web page");
  expect(text).toContain("Who would lose out?");
  expect(text).toContain("Simulated, synthetic data");
});
