import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { rowsOf } from "@sondage/core";
import fc from "fast-check";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { afterAll, describe, expect, test } from "vitest";
import { expectOnlyClearRefusals } from "../test/damage.ts";
import { parseTable, readDataset, readTable, writeTable, writeWorkbook } from "./index.ts";

const root = mkdtempSync(join(tmpdir(), "tables-"));
afterAll(() => rmSync(root, { recursive: true }));

const scratch = (name) => join(mkdtempSync(join(root, "case-")), name);
const rowsIn = async (path, options?) => [...rowsOf(await readTable(path, options))];

async function written(name, data, options?) {
  const path = scratch(name);
  await writeTable(path, data, options);
  return path;
}

const people = [
  { id: "007", party: "None", weight: -1.25, said: "=1+1" },
  { id: "008", party: "NA", weight: null, said: `Zoë 中文\n${"long ".repeat(150)}end` },
  { id: "009", party: null, weight: 152, said: null },
];

describe.each(["jsonl", "json", "xlsx", "sav", "parquet"])(".%s", (extension) => {
  test("gives back exactly what was written", async () => {
    const path = await written(`out.${extension}`, people.values(), { note: "Synthetic", labels: { id: "Who" } });
    expect(await rowsIn(path)).toEqual(people);
    expect(await rowsIn(path, { columns: ["Party", "id"] })).toEqual(people.map(({ party, id }) => ({ party, id })));
  });

  test("keeps any text and number", async () => {
    const text = fc
      .string({ unit: fc.constantFrom(...'a é中😀<&"'), size: "large" })
      .map((each) => each.trim() || null);
    const number = fc.oneof(fc.integer({ min: -110, max: 160 }), fc.double({ min: 1e-9, max: 1e15, noNaN: true }));
    const property = fc.asyncProperty(fc.array(fc.record({ number, text }), { minLength: 1 }), async (rows) => {
      expect(await rowsIn(await written(`out.${extension}`, rows))).toEqual(rows);
    });
    await fc.assert(property, { seed: 1, numRuns: 15 });
  });
});

test.each(["xlsx", "sav", "parquet"])("a damaged .%s file is read or clearly refused", async (extension) => {
  const bytes = readFileSync(await written(`out.${extension}`, people));
  await expectOnlyClearRefusals(bytes, `out.${extension}`, extension === "sav" ? 500 : 25);
});

test("a failed write leaves the old file, and nothing else", async () => {
  const path = await written("out.csv", [{ a: 1 }]);
  function* failing() {
    yield { a: 2 };
    throw new Error("stopped");
  }
  await expect(writeTable(path, failing())).rejects.toThrow("stopped");
  expect(readFileSync(path, "utf8")).toBe("a\n1\n");
  expect(readdirSync(join(path, ".."))).toEqual(["out.csv"]);
});

test("SPSS stores labelled codes under legal names, and a label too long for it as text", async () => {
  const long = "very ".repeat(30).trim();
  const valueLabels = {
    "1 fund": [
      { code: 5, label: "bus" },
      { code: 1, label: "rail" },
    ],
    by: [{ code: 1, label: long }],
  };
  const path = await written("out.sav", [{ "1 fund": "bus", by: long }], { valueLabels, labels: { by: "Why?" } });
  expect(await rowsIn(path, { codes: true })).toEqual([{ v_1_fund: 5, v_by: long }]);
  const { table, variables } = await readDataset(path);
  expect(table.columns[0].levels).toEqual(["rail", "bus"]);
  expect(variables.map(({ label }) => label)).toEqual(["1 fund", "Why?"]);
});

describe("workbooks", () => {
  test("instructions are passed over unless asked for", async () => {
    const path = scratch("sheets.xlsx");
    await writeWorkbook(path, [
      { name: "Instructions", data: [{ step: "Rate each text." }], wrap: true },
      { name: "Ratings", data: people },
    ]);
    expect(await rowsIn(path)).toEqual(people);
    expect(await rowsIn(path, { sheet: 1 })).toEqual([{ step: "Rate each text." }]);
    await expect(readTable(path, { sheet: "Rating" })).rejects.toThrow('Did you mean "Ratings"?');
  });

  /** A workbook of one or more sheets of rows, with some of its XML rewritten. */
  async function rewritten(sheets, part, from, to) {
    const path = scratch("sheets.xlsx");
    await writeWorkbook(
      path,
      sheets.map((data, index) => ({ name: `s${index}`, data })),
    );
    const parts = unzipSync(readFileSync(path));
    const xml = strFromU8(parts[part]);
    expect(xml).toMatch(from);
    return [...rowsOf(await parseTable(zipSync({ ...parts, [part]: strToU8(xml.replace(from, to)) }), "book.xlsx"))];
  }
  const SHEET = "xl/worksheets/sheet1.xml";

  test("a hidden sheet is passed over", async () => {
    const rows = await rewritten([[{ key: 1 }], people], "xl/workbook.xml", 'name="s0"', 'name="s0" state="hidden"');
    expect(rows).toEqual(people);
  });

  test("merged headings are no respondent, and a cell merged down counts in each row", async () => {
    const sheet = [
      { item: null, Answers: "option", Also: "share" },
      { item: "q1", Answers: "Yes", Also: 0.4 },
      { item: null, Answers: "No", Also: 0.6 },
    ];
    const merges = ["A1:A2", "B1:C1", "A3:A4"].map((ref) => `<mergeCell ref="${ref}"/>`).join("");
    expect(await rewritten([sheet], SHEET, "</sheetData>", `$&<mergeCells>${merges}</mergeCells>`)).toMatchObject([
      { item: "q1", option: "Yes" },
      { item: "q1", option: "No" },
    ]);
  });

  test("a formula with no stored result is refused, not read as missing", async () => {
    const read = rewritten([[{ n: 1 }]], SHEET, /<c r="A2".*?<\/c>/, '<c r="A2"><f>1+1</f><v /></c>');
    await expect(read).rejects.toThrow("the formula in A2 has never been calculated");
  });

  test.each([
    ["a zip bomb", () => new Uint8Array(2 ** 28 + 1), "more than 256 MB"],
    [
      "a cell in the far corner",
      () => strToU8('<sheetData><row><c r="XFD1048576"><v>1</v></c></row></sheetData>'),
      "stray cells",
    ],
    ["a row past the last", () => strToU8('<sheetData><row r="9e9"/></sheetData>'), "damaged"],
  ])("%s is refused", async (_, sheet, message) => {
    const parts = unzipSync(readFileSync(await written("out.xlsx", people)));
    const bytes = zipSync({ ...parts, "xl/worksheets/sheet1.xml": sheet() }, { level: 1 });
    await expect(parseTable(bytes, "big.xlsx")).rejects.toThrow(message);
  });
});

test("Qualtrics' extra header rows become labels", async () => {
  const path = scratch("responses.csv");
  writeFileSync(
    path,
    'StartDate,Q1\nStart Date,"Bus, or rail?"\n"{""ImportId"":""startDate""}","{""ImportId"":""QID1""}"\n2024-01-05,Bus\n',
  );
  const table = await readTable(path);
  expect([...rowsOf(table)]).toEqual([{ StartDate: "2024-01-05", Q1: "Bus" }]);
  expect(table.columns[1].label).toBe("Bus, or rail?");
  expect([...table.lines]).toEqual([4]);
});

test("a row of totals is left out, but not a row that is only called Total", async () => {
  const read = (last) => parseTable(Buffer.from(`who,n\na,1\nb,2\n${last}`), "n.csv");
  expect((await read("Total,3")).columns.map((column) => column.levels)).toEqual([
    ["a", "b"],
    ["1", "2"],
  ]);
  expect((await read("Total,7")).length).toBe(3);
});

test.each([
  ["old.xls", "\xd0\xcf\x11\xe0", "Excel 97–2003"],
  ["old.dta", "s\x02\x01", "Stata 12 or earlier"],
  ["new.dta", "<stata_dta><header><release>121</release>", "Stata format 121"],
  ["old.por", "ASCII SPSS PORT FILE", "SPSS portable"],
  ["page.csv", "<!DOCTYPE html>", "a web page"],
  ["rows.jsonl", '{"a":1}\n{"a":', "rows.jsonl, line 2"],
  ["rows.json", "[1]", "a row must be an object"],
])("%s is refused by name", async (name, start, message) => {
  await expect(parseTable(Buffer.from(start, "latin1"), name)).rejects.toThrow(message);
});
