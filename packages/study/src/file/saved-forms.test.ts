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
