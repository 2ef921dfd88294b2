import { numberColumn, rowsOf } from "@sondage/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseTable, toCsv } from "../index.ts";

const read = (text, options?) => parseTable(Buffer.from(text), "people.csv", options);
const rows = async (text, options?) => [...rowsOf(await read(text, options))];

const people = [
  { id: "007", party: "None", town: "São Paulo" },
  { id: "008", party: "NA", town: null },
];
const clean = "id,party,town\n007,None,São Paulo\n008,NA,\n";

describe("a file as people save it", () => {
  test.each([
    ["clean", clean],
    ["semicolons", clean.replaceAll(",", ";")],
    ["tabs", clean.replaceAll(",", "\t")],
    ["a sep= line", `sep=|\n${clean.replaceAll(",", "|")}`],
    ["CRLF and a byte-order mark", `\ufeff${clean.replaceAll("\n", "\r\n")}`],
    ["CR and no last line end", clean.trimEnd().replaceAll("\n", "\r")],
    ["UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le")],
    ["Latin-1", Buffer.from(clean, "latin1")],
    ["decomposed accents", clean.normalize("NFD")],
    ["a title and notes", `Our panel\nSaved:,today\n\n${clean}`],
    ["a code fence", `\`\`\`csv\n${clean}\`\`\`\n`],
    ["a padded title", `Our panel,,\n,,\n${clean}`],
    ["empty rows", `${clean.replace("\n008", "\n\n,,\n008")}\n \n`],
    ["spaces and quotes", 'id, party, town\n"007", "None" , São Paulo \n008, NA,""'],
    ["an empty column at each end", clean.replace(/^(.+)$/gm, ",$1,")],
  ])("%s", async (_, text) => {
    expect(await rows(text)).toEqual(people);
  });

  test("decimal commas are read, and a lone 1,234 is not guessed at", async () => {
    expect([...numberColumn(await read("a;w\nx;1,5\ny;1,234"), "w").values]).toEqual([1.5, 1.234]);
    const table = await read('a,w\nx,"1,234"');
    expect(() => numberColumn(table, "w")).toThrow('people.csv, line 2: "1,234"');
    const mixed = await read("a;w\nx;1,5\ny;1.250");
    expect(() => numberColumn(mixed, "w")).toThrow('line 3: "1.250"');
    expect([...numberColumn(await read('picked,w\n"1,2",1.250'), "w").values]).toEqual([1.25]);
  });

  test("lines count breaks inside cells", async () => {
    expect([...(await read('Title\n\na,b\n"x\ny",1\n\nz,2')).lines]).toEqual([4, 7]);
  });

  test("row names with no heading are kept", async () => {
    expect(await rows(",a\n0,x\n1,y")).toEqual([
      { column_1: "0", a: "x" },
      { column_1: "1", a: "y" },
    ]);
  });

  test("columns are picked by loose name, and rows stay even if those are empty", async () => {
    expect(await rows(clean, { columns: ["Town"] })).toEqual([{ town: "São Paulo" }, { town: null }]);
    await expect(read(clean, { columns: ["prty"] })).rejects.toThrow('Did you mean "party"?');
  });

  test.each([
    ["", "people.csv is empty"],
    ["a,b\n1,2\n1,2,3\n1,2", "line 3: this row has more cells"],
    ['a,b\n1,"x\n2,y', "line 2: a cell opens with a quotation mark"],
    ['a,b\n1,"x\n2,"y"', "line 2: a cell opens with a quotation mark"],
    ["a,a\n1,2", 'two columns are headed "a"'],
  ])("refuses %j", async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });
});

describe("writing", () => {
  test("formulas are neutralised, numbers are not, and objects become JSON", () => {
    const cells = ["=1+1", "@a\nb", "-1+2", -1.5, "-1.5", ["a"], Number.NaN, true];
    expect(toCsv(cells.map((x, id) => ({ id, x })))).toBe(
      `id,x\n0,'=1+1\n1,"'@a\nb"\n2,'-1+2\n3,-1.5\n4,-1.5\n5,"[""a""]"\n6,\n7,true\n`,
    );
  });

  test("a column named like a property of every object is an ordinary column", () => {
    expect(toCsv([{ a: 1 }], { columns: ["a", "constructor", "__proto__"] })).toBe("a,constructor,__proto__\n1,,\n");
  });

  test("any text is read back as it was written", async () => {
    const text = fc.string({ unit: fc.constantFrom(...`ab é1,;|"'=-\n\t`) }).map((each) => each.trim() || null);
    const data = fc.array(fc.record({ id: fc.nat().map(String), a: text, b: text }), { minLength: 1, maxLength: 80 });
    await fc.assert(
      fc.asyncProperty(data, async (written) => {
        expect(await rows(toCsv(written))).toEqual(written);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
