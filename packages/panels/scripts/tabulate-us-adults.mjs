// Computes src/us-adults/crosstabs.json from the National Financial Well-Being Survey (CFPB, 2016).
// Usage: node scripts/tabulate-us-adults.mjs ADULTS.csv CODEBOOK.json
// The CSV has one labelled column per field below, and `weight`; the codebook lists each field's `levels` in order.
import { readFileSync, writeFileSync } from "node:fs";
import Papa from "papaparse";

/** Each field, with the earlier ones that it is tabulated by, the most telling first. */
const GIVEN = {
  age_group: [],
  gender: ["age_group"],
  race_ethnicity: ["age_group"],
  region: ["race_ethnicity"],
  education: ["race_ethnicity", "age_group", "gender"],
  metro: ["region", "race_ethnicity", "education"],
  marital_status: ["age_group", "race_ethnicity", "gender"],
  children_at_home: ["age_group", "marital_status", "race_ethnicity"],
  household_size: ["children_at_home", "marital_status", "age_group"],
  employment: ["age_group", "gender", "education"],
  household_income: ["education", "marital_status", "employment"],
  housing: ["age_group", "marital_status", "household_income"],
};

/** A cell with fewer respondents is left out, and the generator uses the coarser table. So no cell shows a person. */
const MIN_CELL = 15;

const [dataPath, codebookPath] = process.argv.slice(2);
const codebook = JSON.parse(readFileSync(codebookPath, "utf8"));
const people = Papa.parse(readFileSync(dataPath, "utf8"), { header: true, skipEmptyLines: true }).data;
const codeOf = (person, name) => codebook[name].levels.indexOf(person[name]);

/** Weighted counts per thousand, by the codes of none, the first, the first two… of the given fields. */
function tabulate(name, given) {
  const cells = new Map();
  for (const person of people) {
    const codes = given.map((other) => codeOf(person, other));
    if (codeOf(person, name) < 0 || codes.includes(-1)) continue;
    for (let depth = 0; depth <= given.length; depth++) {
      const key = codes.slice(0, depth).join(",");
      if (!cells.has(key)) cells.set(key, { respondents: 0, totals: codebook[name].levels.map(() => 0) });
      cells.get(key).respondents++;
      cells.get(key).totals[codeOf(person, name)] += Number(person.weight);
    }
  }
  const published = [...cells].filter(([, cell]) => cell.respondents >= MIN_CELL).sort();
  return Object.fromEntries(published.map(([key, { totals }]) => [key, perThousand(totals, key === "" ? 1 : 0)]));
}

function perThousand(totals, decimals) {
  const sum = totals.reduce((a, b) => a + b);
  return totals.map((total) => Number(((1000 * total) / sum).toFixed(decimals)));
}

const credit =
  "Generated from weighted cross-tabulations of 5,000 adults in the National Financial Well-Being Survey " +
  "(Consumer Financial Protection Bureau, 2016; public domain). No persona is a respondent.";
const fields = Object.entries(GIVEN).map(([name, given]) => {
  return { name, levels: codebook[name].levels, given, per_thousand: tabulate(name, given) };
});
writeFileSync(new URL("../src/us-adults/crosstabs.json", import.meta.url), JSON.stringify({ credit, fields }, null, 2));
