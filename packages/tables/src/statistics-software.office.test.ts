import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { rowsOf } from "@sondage/core";
import { afterAll, expect, test } from "vitest";
import { readDataset, readTable, writeTable } from "./index.ts";

const folder = mkdtempSync(join(tmpdir(), "tables-"));
afterAll(() => rmSync(folder, { recursive: true }));

const inR = (code) =>
  execFileSync("Rscript", ["-e", code], { cwd: folder, encoding: "utf8", env: { ...process.env, LC_ALL: "C.UTF-8" } });

const essay = `Zoë said: ${"中文 and more, ".repeat(60)}end`;
const rows = [
  { persona_id: "007", fund: "Bus", why: essay, weight: -1.25 },
  { persona_id: "008", fund: null, why: "=1+1", weight: 300 },
];
const options = {
  note: "Synthetic answers from a language model, not from people.",
  labels: { fund: "Which should be funded first?" },
  valueLabels: {
    fund: [
      { code: 5, label: "Bus" },
      { code: 1, label: "Café" },
    ],
  },
};

test("haven reads our SPSS file with its labels and note", async () => {
  await writeTable(join(folder, "ours.sav"), rows, options);
  const printed = inR(`d <- haven::read_sav("ours.sav"); labels <- attr(d$fund, "labels")
    cat(names(d), d$persona_id, attr(d$fund, "label"), paste(labels, names(labels)), unclass(d$fund), d$why, d$weight,
        attr(d, "label"), sep = "\\n")`);
  expect(printed.trim().split("\n")).toEqual([
    ...["persona_id", "fund", "why", "weight", "007", "008", options.labels.fund, "5 Bus", "1 Café", "5", "NA"],
    ...[essay, "=1+1", "-1.25", "300", options.note],
  ]);
});

test("R reads our CSV with its defaults", async () => {
  await writeTable(join(folder, "ours.csv"), rows, options);
  expect(inR('d <- read.csv("ours.csv"); cat(dim(d), sum(d$weight), d$why[1], sep = "|")')).toBe(`2|4|298.75|${essay}`);
});

test("LibreOffice opens our workbook, and runs no formula", async () => {
  await writeTable(join(folder, "book.xlsx"), rows, options);
  const profile = `-env:UserInstallation=file://${folder}/profile`;
  execFileSync("soffice", [profile, "--headless", "--convert-to", "csv", "book.xlsx"], {
    cwd: folder,
    stdio: "ignore",
  });
  expect(readFileSync(join(folder, "book.csv"), "utf8")).toContain("008,,=1+1,300");
});

test("we read LibreOffice's times and dates to the second", async () => {
  writeFileSync(join(folder, "times.csv"), "at,time\n2024-02-29 13:05:07,13:05:00\n");
  const profile = `-env:UserInstallation=file://${folder}/profile`;
  const detectingDates = "--infilter=CSV:44,34,76,1,,1033,false,true";
  execFileSync("soffice", [profile, "--headless", detectingDates, "--convert-to", "xlsx", "times.csv"], {
    cwd: folder,
    stdio: "ignore",
  });
  const table = await readTable(join(folder, "times.xlsx"));
  expect([...rowsOf(table)]).toEqual([{ at: "2024-02-29T13:05:07", time: "13:05:00" }]);
});

test("Stata's months and quarters become their first days", async () => {
  inR(`haven::write_dta(data.frame(month = structure(769, format.stata = "%tm"),
                                   quarter = structure(-1, format.stata = "%tq")), "periods.dta")`);
  const table = await readTable(join(folder, "periods.dta"));
  expect([...rowsOf(table)]).toEqual([{ month: "2024-02-01", quarter: "1959-10-01" }]);
});

test("we read haven's dates, long texts, partial labels and labelled strings", async () => {
  inR(`library(haven)
    d <- data.frame(day = as.Date(c("2024-11-05", NA)), at = as.POSIXct(c("2024-11-05 13:30:00", NA), tz = "UTC"),
                    essay = c(strrep("é中x", 900), ""))
    d$scale <- labelled(c(2, 7), c(Never = 1, Always = 7))
    for (version in 13:15) write_dta(d, paste0(version, ".dta"), version = version)
    d$region <- labelled_spss(c("north-west", "dk"), c(Cumbria = "north-west"), na_values = "dk")
    write_sav(d, "byte.sav"); write_sav(d, "z.zsav", compress = "zsav")`);
  const expected = [
    { day: "2024-11-05", at: "2024-11-05T13:30:00", essay: "é中x".repeat(900), scale: "2" },
    { day: null, at: null, essay: null, scale: "Always" },
  ];
  for (const name of ["13.dta", "14.dta", "15.dta", "byte.sav", "z.zsav"]) {
    const { table } = await readDataset(join(folder, name));
    expect([...rowsOf(table)], name).toMatchObject(expected);
    expect(table.columns[3].levels).toEqual(["Never", "2", "Always"]);
  }
  const regions = await readTable(join(folder, "byte.sav"), { columns: ["region"] });
  expect([...rowsOf(regions)]).toEqual([{ region: "Cumbria" }, { region: null }]);
});
