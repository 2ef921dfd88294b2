import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { rowsOf } from "@sondage/core";
import { readTable, toCsv, writeTable, writeWorkbook } from "@sondage/tables";
import { expect, test } from "vitest";
import { scratch } from "../../../../../test/cli.ts";
import { importRatingSheets, writeRatingSheets } from "./sheets.ts";

const texts = [
  { id: "007", condition: "a", text: 'Café "Zoë"; open, daily.\nSecond line…', rating: 4.5 },
  { id: "1e3", condition: "a", text: "=1+1 is not a formula", rating: 7 },
  { id: "3/4", condition: "b", text: "- 这对经济有好处。", rating: 1 },
  { id: "x", condition: "b", text: "It costs 1,500.", rating: null },
];
const COMMAS = "csv:Text - txt - csv (StarCalc):44,34,76";
const SEMICOLONS = "csv:Text - txt - csv (StarCalc):59,34,76";

const localeSetting = (locale) => `<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale" oor:op="fuse"><value>${locale}</value></prop></item></oor:items>`;

test.each([
  ["csv", "en-US", COMMAS, /,4\.5\n/],
  ["csv", "de-DE", SEMICOLONS, /;"?4,5"?\n/],
  ["csv", "de-DE", COMMAS, /,"4,5"\n/],
  ["csv", "de-DE", "xlsx", null],
  ["xlsx", "de-DE", "xlsx", null],
])("a %s sheet that LibreOffice saves in %s as %s gives the same ratings", async (format, locale, filter, written) => {
  const { path, read } = scratch({
    "texts.csv": toCsv(texts),
    "profile/user/registrymodifications.xcu": localeSetting(locale),
  });
  const task = { out: path(`task.${format}`), dimensions: { warmth: "How warm is it?" } };
  const { sheets, key } = await writeRatingSheets(path("texts.csv"), task);
  const filled = Array.from(rowsOf(await readTable(sheets[0])), (row) => ({
    ...row,
    warmth: texts.find((each) => each.text === row.text).rating,
  }));
  if (format === "csv") await writeTable(sheets[0], filled, { bom: true });
  else {
    const instructions = await readTable(sheets[0], { sheet: "Instructions" });
    await writeWorkbook(sheets[0], [
      { name: "Instructions", data: instructions },
      { name: "Ratings", data: filled },
    ]);
  }

  // The sheet is opened with English numbers (1033), so that 4.5 is a number, as it would be had the coder typed it.
  const opening = format === "csv" ? ["--infilter=CSV:44,34,76,1,,1033"] : [];
  const profile = `-env:UserInstallation=${pathToFileURL(path("profile"))}`;
  execFileSync(
    "soffice",
    [profile, "--headless", ...opening, "--convert-to", filter, "--outdir", path("saved"), sheets[0]],
    { stdio: "ignore" },
  );
  const saved = `saved/task_coder_1.${filter.split(":")[0]}`;
  if (written) expect(read(saved)).toMatch(written);

  const { ratings, warnings } = await importRatingSheets([path(saved)], { key, out: path("ratings.csv") });
  expect(ratings.map((row) => [row.material_id, row.rating])).toEqual(texts.map((each) => [each.id, each.rating]));
  expect(warnings).toEqual([]);
});
