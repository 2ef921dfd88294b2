// The command, in a process of its own. A job returns the words after `sondage`.
import { writeFileSync } from "node:fs";
import { writeTable } from "../../packages/tables/dist/index.js";
import * as inputs from "./inputs.mjs";
import { onRun, PERSONAS, studyFile } from "./studies.mjs";

export { measureCommand as measure } from "./measure.mjs";

/** A job whose command reads `in.csv`. */
const onFile = (size, unit, rows, command) => [
  size,
  unit,
  async (n) => {
    await writeTable("in.csv", rows(n));
    return command.replace("#", n);
  },
];

function onTranscript(turns) {
  writeFileSync("meeting.txt", inputs.transcript(turns));
  return "transcript meeting.txt --report out.html";
}

const choiceColumns = `--outcome chosen --respondent respondent --attributes ${Object.keys(inputs.attributes)}`;
const condition = `--condition ${inputs.condition}`;

export const jobs = {
  "start-up: --help": () => "--help",
  "start-up: power": () => "power --sd 1 --effect 0.5 --variance-source published",
  "start-up: a run of 5 personas": () => `run ${studyFile(5)} --out tiny.run`,
  "forecast a survey": [PERSONAS, "personas", (n) => `run ${studyFile(n)} --dry-run --out unmade.run`],
  "run a survey of 10 items": [PERSONAS, "personas", (n) => `run ${studyFile(n)} --yes --out cli-${n}`],
  "resume a survey": onRun((_, n) => `run ${studyFile(n)} --yes`),
  report: onRun((folder) => `report ${folder}`),
  "export to Parquet": onRun((folder) => `export ${folder} --out out.parquet`),
  "export to wide SPSS": onRun((folder) => `export ${folder} --wide --out out.sav`),
  "export an archive": onRun((folder, n) => `archive ${folder} --out archive-${n}.zip`),
  "convert a file, CSV to SPSS": onFile(20_000, "rows", inputs.people, "convert in.csv converted-#.sav"),
  "estimate by PPI": onFile(10_000, "rows", inputs.predictions, "correct in.csv --human human --predicted model"),
  "estimate a conjoint and its logit": onFile(
    1000,
    "respondents",
    inputs.choices,
    `conjoint in.csv ${choiceColumns} --task task --price price --report out.html`,
  ),
  "estimate MaxDiff scores": onFile(500, "respondents", inputs.bestAndWorst, "maxdiff in.csv"),
  "estimate reliability": onFile(1000, "texts", inputs.ratings, "reliability in.csv --unit material_id"),
  "estimate effects on ratings": onFile(
    1000,
    "texts",
    inputs.ratings,
    `materials ratings in.csv ${condition} --target moral=d0`,
  ),
  "text checks": onFile(1000, "texts", inputs.vignettes, `materials check in.csv ${condition} --report out.html`),
  "text synthesis and coding": onFile(500, "texts", inputs.texts, "code in.csv --model demo --yes --out codes-#"),
  "text of a transcript": [2000, "turns", onTranscript],
};
