import { readFileSync } from "node:fs";
import { numberColumn, rowsOf } from "@sondage/core";
import { expect, test } from "vitest";
import { describeReference, referenceJson, referencePath } from "../../../test/reference.ts";
import { expectOnlyClearRefusals } from "../test/damage.ts";
import { readDataset, readTable } from "./index.ts";

const sample = (suffix) => referencePath(`formats/cfpb_sample.${suffix}`);
const asText = (table) =>
  [...rowsOf(table)].map((row) => Object.entries(row).map(([name, cell]) => [name, cell?.toString()]));
const SPSS = ["sav", "uncompressed.sav", "zsav"];
const STATA = ["dta", "v117.dta"];

// The files were written by haven and openxlsx from the CFPB's National Financial Well-Being Survey.
describeReference("the same respondents in every format", () => {
  test.each([...SPSS, ...STATA, "xlsx"])("%s gives the labelled table", async (suffix) => {
    const [table, expected] = [await readTable(sample(suffix)), await readTable(sample("labels.csv"))];
    expect(table.length).toBe(196);
    expect(asText(table)).toEqual(asText(expected));
    expect(numberColumn(table, "weight").values[0]).toBe(1.410871);
  });

  test.each([...SPSS, "xlsx"])("%s gives the stored codes", async (suffix) => {
    const table = await readTable(sample(suffix), { codes: true, sheet: "codes" });
    expect(asText(table)).toEqual(asText(await readTable(sample("codes.csv"))));
  });

  test.each([...SPSS, ...STATA])("%s gives the dictionary", async (suffix) => {
    const { table, variables } = await readDataset(sample(suffix));
    const isStata = STATA.includes(suffix);
    const expected = referenceJson("formats/cfpb_sample.expected.json").variables.map((variable) => ({
      name: variable.name,
      label: variable.label,
      value_labels: variable.value_labels,
      user_missing: variable.user_missing.map(({ code, stata, label }) => ({ code: isStata ? stata : code, label })),
      missing_range: isStata ? undefined : (variable.spss_missing_range ?? undefined),
    }));
    expect(variables).toEqual(expected);
    expect(table.columns.map((column) => column.label)).toEqual(expected.map((variable) => variable.label));
    expect(table.columns[1].levels).toEqual(expected[1].value_labels.map(({ label }) => label));
  });

  test.each([...SPSS, ...STATA, "xlsx"])("a damaged %s is read or clearly refused", async (suffix) => {
    await expectOnlyClearRefusals(readFileSync(sample(suffix)), `sample.${suffix}`, suffix === "xlsx" ? 100 : 400);
  });
});
