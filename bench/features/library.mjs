// The packages, called in this process. A job returns the function to time.
import { applyCodebook, codebook, synthesize } from "../../packages/coding/dist/index.js";
import { amce, analyzeConjoint, choiceModel, maxDiffScores } from "../../packages/conjoint/dist/index.js";
import { tableFromRows } from "../../packages/core/dist/index.js";
import * as groups from "../../packages/focus-group/dist/index.js";
import {
  benchmark,
  breakdownsOf,
  collectAnswers,
  correct,
  summarise,
  treatmentEffects,
} from "../../packages/instruments/dist/index.js";
import { demoRunner } from "../../packages/llm/dist/testing/index.js";
import { analyseRatings, checkMaterials, readMaterials, readRatings } from "../../packages/materials/dist/index.js";
import { panelFromData, panelFromMargins, rakePanel, usAdults } from "../../packages/panels/dist/index.js";
import { toHtml, toMarkdown, toText } from "../../packages/report/dist/index.js";
import { reliability } from "../../packages/stats/dist/index.js";
import { analyseRun, exportRun, forecastStudy, readStudy, withRun } from "../../packages/study/dist/index.js";
import { readTable, writeTable } from "../../packages/tables/dist/index.js";
import * as inputs from "./inputs.mjs";
import { instrument, onRun, PERSONAS, runInto, studyFile } from "./studies.mjs";

export { measure } from "./measure.mjs";

/** A job that makes its input, and then times `use` on it. */
const job = (size, unit, make, use) => [
  size,
  unit,
  async (n) => {
    const input = await make(n);
    return () => use(input, n);
  },
];

const nothing = () => {};
const tableOf = (rows) => (n) => tableFromRows(rows(n));

const margins = { area: { city: 3, town: 5, country: 2 }, party: { left: 45, right: 45, neither: 10 } };
const targets = { area: { city: 1, town: 1, country: 1 }, party: { left: 2, right: 2, neither: 1 } };
const quotaPanel = (n) => panelFromMargins(margins, { n });

const panels = {
  "panel from quotas": job(10_000, "personas", nothing, (_, n) => quotaPanel(n)),
  "panel from microdata": job(10_000, "personas", tableOf(inputs.people), (data, n) =>
    panelFromData(data, { n, columns: ["age", "region", "party", "degree", "income"], weights: "weight" }),
  ),
  "panel of us-adults": job(10_000, "personas", nothing, (_, n) => usAdults({ n })),
  "raking a panel": job(10_000, "personas", quotaPanel, (panel) => rakePanel(panel, targets, { trim: 4 })),
};

async function peopleFile(n, format) {
  await writeTable(`people.${format}`, inputs.people(n));
  return `people.${format}`;
}

const rowsIn = { csv: 20_000, jsonl: 20_000, json: 20_000, sav: 20_000, parquet: 20_000, xlsx: 5000 };
const files = Object.fromEntries(
  Object.entries(rowsIn).flatMap(([format, size]) => [
    [`write a ${format} file`, job(size, "rows", inputs.people, (rows) => writeTable(`people.${format}`, rows))],
    [
      `read a ${format} file`,
      job(
        size,
        "rows",
        (n) => peopleFile(n, format),
        (path) => readTable(path),
      ),
    ],
  ]),
);

const onAnswers = (use) =>
  onRun((folder) =>
    withRun(folder, ({ stored, study }) => {
      const [rows, panel] = [[...stored.rows("responses")], study.plan.panel.drawn];
      return () => use(rows, panel);
    }),
  );

const humanShares = [
  { item_id: "fair", response: "Yes", share: 0.6, n: 900 },
  { item_id: "fair", response: "No", share: 0.4, n: 900 },
];
const columns = { outcome: "chosen", respondent: "respondent", attributes: Object.keys(inputs.attributes) };
const onChoices = (use) => job(1000, "respondents", tableOf(inputs.choices), use);
const { condition } = inputs;

const estimators = {
  "estimate shares and means": onAnswers((rows, panel) => summarise(rows, instrument, { panel })),
  "estimate treatment effects": onAnswers((rows, panel) =>
    treatmentEffects(collectAnswers(rows, instrument, panel), breakdownsOf(panel, ["gender", "region"])),
  ),
  "estimate against a benchmark": onAnswers((rows, panel) => benchmark(rows, instrument, humanShares, { panel })),
  "estimate by PPI": job(10_000, "rows", tableOf(inputs.predictions), (data) =>
    correct(data, { human: "human", predicted: "model", by: ["group"] }),
  ),
  "estimate conjoint AMCEs": onChoices((data) => amce(data, columns)),
  "estimate a conjoint logit": onChoices((data) => choiceModel(data, { ...columns, task: "task", price: "price" })),
  "estimate a whole conjoint, by group": onChoices((data) =>
    analyzeConjoint(data, { ...columns, task: "task", price: "price", by: ["group"] }),
  ),
  "estimate MaxDiff scores": job(500, "respondents", tableOf(inputs.bestAndWorst), (data) =>
    maxDiffScores(data, { item: "item", best: "best", worst: "worst", respondent: "respondent" }),
  ),
  "estimate reliability": job(1000, "texts", inputs.ratings, (rows) => reliability(rows, { unit: "material_id" })),
  "estimate effects on ratings": job(1000, "texts", inputs.ratings, (rows) =>
    analyseRatings(readRatings(rows, { condition }), { targets: { moral: "d0" } }),
  ),
};

const check = (rows) => checkMaterials(readMaterials(rows, { condition }));
const discuss = (size, spec) =>
  groups.runFocusGroups(usAdults({ n: size }).personas, groups.focusGroup({ topic: "trams", ...spec }), demoRunner(), {
    seed: 1,
  });

const text = {
  "text checks, varied": job(1000, "texts", inputs.vignettes, check),
  "text checks, from one template": job(1000, "texts", inputs.templated, check),
  "text synthesis": job(1000, "texts", inputs.texts, (texts) => synthesize(texts, demoRunner(), { key: [1] })),
  "text coding": job(1000, "texts", inputs.texts, (texts) =>
    applyCodebook(texts, codebook({ codes: ["bing", "cing"] }), demoRunner(), { key: [1] }),
  ),
  "text of a transcript": job(2000, "turns", inputs.transcript, (file) =>
    groups.describeTranscript(groups.parseTranscript(file).transcripts[0]),
  ),
  "focus groups": job(5, "groups", nothing, (_, n) => discuss(6 * n, { groups: n })),
  "one long focus group": job(9, "questions", nothing, (_, n) => discuss(6, { guide: { exploration: n } })),
};

const run = (size, unit, kind) =>
  job(
    size,
    unit,
    (n) => studyFile(n, kind),
    (path, n) => runInto(`library-${kind}-${n}`, path),
  );

const studies = {
  "forecast a survey": job(PERSONAS, "personas", studyFile, async (path) => forecastStudy(await readStudy(path))),
  "run a survey of 10 items": run(PERSONAS, "personas", "survey"),
  "resume a survey": onRun((folder, n) => () => runInto(folder, studyFile(n))),
  "run a conjoint": run(100, "personas", "conjoint"),
  "run a materials study": run(40, "texts", "materials"),
  "report in three formats": onRun((folder) => async () => {
    const { report } = await withRun(folder, analyseRun);
    return [toHtml(report), toMarkdown(report), toText(report)];
  }),
  "export to CSV": onRun((folder) => () => exportRun(folder, { out: "answers.csv" })),
  "export to Excel": onRun((folder) => () => exportRun(folder, { out: "answers.xlsx" })),
};

export const jobs = { ...panels, ...files, ...estimators, ...text, ...studies };
