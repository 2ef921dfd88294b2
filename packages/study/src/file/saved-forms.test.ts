import { expect, test } from "vitest";
import { parseSource } from "./document.ts";

const text = "title: Café\npanel:\n  n: 4\n";

test.each([
  ["old Mac line ends", text.replaceAll("\n", "\r"), 3],
  ["a code fence", `\`\`\`yaml\n${text}\`\`\`\n`, 4],
])("a study file with %s reads the same", (_, saved, line) => {
  const source = parseSource(saved, "study.yaml");
  expect([source.value, source.lineOf(["panel", "n"])]).toEqual([{ title: "Café", panel: { n: 4 } }, line]);
});

test("no-break spaces are named as the cause", () => {
  expect(() => parseSource(text.replace(": ", ":\u00a0"), "study.yaml")).toThrow(/no-break spaces/);
});

test.each([
  ["options: [Under $25,000, More]", '"Under $25,000"'],
  ["options: [Less, $25,000 to $49,999]", '"$25,000 to $49,999"'],
  ["options: [10,000, 20,000]", '"10,000"'],
  ["item: {text: In general, do you approve?, id: a}", '"In general, do you approve?"'],
  ["income: {Under $25,000: 0.3, More: 0.7}", '"Under $25,000"'],
  ["text: Is the economy the #1 issue?", '"Is the economy the #1 issue?"'],
])("%s is refused, and shown with its quotes", (typed, quoted) => {
  expect(() => parseSource(`title: T\n${typed}\n`, "study.yaml")).toThrow("line 2: ");
  expect(() => parseSource(typed, "study.yaml")).toThrow(quoted);
});

test("a tight list of numbers and an ordinary comment are left alone", () => {
  expect(parseSource("prices: [50,100,200]\ntext: Why? # 1 of 3\n", "s").value).toEqual({
    prices: [50, 100, 200],
    text: "Why?",
  });
});

test.each(["{f: 0,51, m: 0,49}", "{f: 51,5, m: 48,5}"])("the decimal commas of %s are named as the cause", (typed) => {
  expect(() => parseSource(`sex: ${typed}`, "study.yaml")).toThrow("Use a decimal point");
});
