import fc from "fast-check";
import { expect, test } from "vitest";
import { estimateChart, estimateTable, formatCost, formatValue, toHtml, toMarkdown, toText } from "./index.ts";

const share = (level, estimate) => ({
  quantity: "share",
  term: "fund",
  level,
  group: null,
  estimate,
  std_error: 0.05,
  ci_low: estimate - 0.1,
  ci_high: estimate + 0.1,
  n: 60,
  method: "wilson",
});

/** A report with the given text in every place that takes text. */
const reportWith = (text) => ({
  title: text,
  kind: text,
  source: "simulated",
  verdict: { tone: "good", headline: text, lines: [text] },
  facts: [{ label: text, value: text }],
  warnings: [text],
  sections: [
    {
      title: text,
      note: text,
      blocks: [
        { type: "text", text },
        { type: "list", items: [text] },
        { type: "table", columns: [text], rows: [[text]] },
        { type: "quotes", quotes: [{ text, speaker: text, turn: text }] },
        { type: "turns", turns: [{ id: text, speaker: text, text }] },
        { type: "card", title: text, note: text, blocks: [{ type: "details", title: text, blocks: [] }] },
        estimateChart([share(text, 0.4)], { unit: "percent", axis: text, heading: () => text, series: () => text }),
        {
          type: "xy",
          x: { label: text, unit: "number" },
          y: { label: text, unit: "number" },
          series: [{ name: text, points: [{ x: 1, y: 2, label: text }] }],
        },
      ],
    },
  ],
});

test("no text adds a tag or an attribute to the page", () => {
  const markup = (page) => page.match(/[<>"]/g).length;
  const plain = markup(toHtml(reportWith("plain")));
  fc.assert(
    fc.property(fc.string({ minLength: 1, unit: fc.constantFrom(..."<>\"'&/ a=") }), (text) => {
      expect(markup(toHtml(reportWith(text)))).toBe(plain);
    }),
  );
});

test("markup stays text in Markdown, and control codes never reach the terminal", () => {
  const markdown = toMarkdown(reportWith("<b>a|b</b>\n# [x](y)"));
  expect(markdown).toContain("| \\<b\\>a\\|b\\</b\\><br>\\# \\[x\\](y) |");
  expect(markdown).not.toMatch(/^# \[x/m);
  expect(toText(reportWith("red\u001b[31m\u0007"))).not.toMatch(/[^\P{Cc}\n]/u);
});

test("every rendering says that demo output is simulated and synthetic", () => {
  for (const render of [toHtml, toMarkdown, toText]) expect(render(reportWith("a"))).toContain("Simulated, synthetic");
});

test("a dot stands at its estimate, and a range spans its interval", () => {
  const chart = estimateChart([share("tram", 0.4)], { unit: "percent", domain: [0, 1] });
  const page = toHtml({ ...reportWith("a"), sections: [{ title: "Shares", blocks: [chart] }] });
  expect(page).toContain('<i class="range" style="left:30%;width:20.00%"></i><i class="dot" style="left:40%">');
});

test("terminal tables wrap their text to fit, and keep their figures whole", () => {
  const table = estimateTable([share("a long option that has to wrap onto a second line", 0.4)], "percent");
  const text = toText({ ...reportWith("a"), sections: [{ title: "Shares", blocks: [table] }] }, { width: 60 });
  expect(Math.max(...text.split("\n").map((line) => line.length))).toBeLessThanOrEqual(60);
  expect(text).toMatch(/40\.0% {2}30\.0% to 50\.0% {2}60/);
});

test("an unknown number is never shown as zero", () => {
  expect([formatValue(null, "percent"), formatCost(null), formatCost(0.00001)]).toEqual(["–", "unknown", "<$0.0001"]);
});
