import { randomFor, range } from "@sondage/core";
import { scriptedRunner } from "@sondage/llm/testing";
import { expect, test } from "vitest";
import { answer } from "../../test/experiments.ts";
import { interviews } from "../../test/interviews.ts";
import { audit, choice, collectAnswers } from "../index.ts";

const form = { items: [choice("q", "Tea or coffee?", ["tea", "coffee"])] };
const auditOf = (rows) => audit(collectAnswers(rows, form));
const shown = (i) => (i % 2 ? ["tea", "coffee"] : ["coffee", "tea"]);
const asked = async (script) => auditOf((await interviews(form, 40, scriptedRunner(script))).map(({ q }) => q));

test("forty personas that always pick the first of two options are caught", async () => {
  const { items, warnings } = await asked(({ prompt }) => prompt.match(/\. (tea|coffee)/)[1]);
  expect(items[0].first_option).toMatchObject({ estimate: expect.closeTo(0.5, 12), observed: 1, n: 40 });
  expect(items[0].first_option.p_holm).toBeLessThan(0.01);
  expect(warnings[0]).toContain("q (50)");
});

test("personas that always pick tea are not", async () => {
  const { items, warnings } = await asked(() => "tea");
  expect(items[0].first_option).toMatchObject({ estimate: expect.closeTo(0, 12), p_holm: 1 });
  expect(warnings).toEqual([]);
});

test("Pearson's test matches SciPy's chi2_contingency([[30, 10], [18, 22]])", () => {
  const rows = range(80).map((i) =>
    answer(i, { option_order: shown(i), response: i < (i % 2 ? 60 : 36) ? "tea" : "coffee" }),
  );
  expect(auditOf(rows).items[0].any_order.p_value).toBeCloseTo(0.012059616177490228, 10);
});

test("a dozen personas, each asked five times, raise a false alarm at most once in twenty studies", () => {
  const alarms = range(1000).filter((study) => {
    const random = randomFor(["audit", study]);
    const rows = range(12).flatMap((i) => {
      const response = random() < 0.4 ? "tea" : "coffee";
      return range(5).map((replicate) => answer(i, { option_order: shown(i), response, replicate }));
    });
    return auditOf(rows).warnings.length > 0;
  });
  expect(alarms.length).toBeLessThanOrEqual(50);
});

test.each([
  [3, shown, /Fewer than four/],
  [10, () => shown(0), /same option first/],
  [10, (i) => shown(i).slice(i % 3 ? 0 : 1), /options offered differ/],
])("says why there is no test", (n, order, note) => {
  const [item] = auditOf(range(n).map((i) => answer(i, { option_order: order(i), response: "tea" }))).items;
  expect(item).toMatchObject({ first_option: null, order_note: expect.stringMatching(note) });
});
