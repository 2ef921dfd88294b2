import { range, rowsOf } from "@sondage/core";
import { readDataset, readTable } from "@sondage/tables";
import { expect, test } from "vitest";
import { block, choices, logic, question, surveyFile, when, yesNo } from "../../../../packages/instruments/test/qsf.ts";
import { scratch } from "../../../../test/cli.ts";

const qsf = surveyFile([
  block("Main", [
    yesNo(1),
    question(2, "Matrix", "Likert", {
      Choices: choices("Buses", "Trams"),
      Answers: choices("Good", "Fair", "Poor"),
      RecodeValues: { 1: "3", 2: "2", 3: "1" },
    }),
    question(3, "MC", "MAVR", {
      Choices: { 4: { Display: "Work" }, 7: { Display: "Fun" } },
      DisplayLogic: logic(when("QID1/SelectableChoice/1", "Selected")),
    }),
    question(4, "HeatMap", "Image"),
  ]),
]);
const panel = { n: 40, margins: { age: { young: 1, old: 1 } }, template: "Someone {age}." };
const study = { seed: 1, model: "demo", panel, instrument: "survey.qsf" };

test("a .qsf runs as it is or converted, and what it loses is said before any call", async () => {
  const project = scratch({ "survey.qsf": qsf, "a.json": study, "b.json": { ...study, instrument: "survey.yaml" } });
  for (const command of ["run a.json --dry-run", "convert survey.qsf survey.yaml", "run a.json"]) {
    expect(await project.sondage(command)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("Q4: A heat map"),
    });
  }
  await project.sondage("run b.json");
  expect(project.read("b.run/responses.csv")).toBe(project.read("a.run/responses.csv"));
});

test("a wide export has the fielded names and codes, the same answers in every format, and a codebook", async () => {
  const project = scratch({ "survey.qsf": qsf, "study.json": study });
  await project.sondage("run study.json");
  const long = [...rowsOf(await readTable(project.path("study.run/responses.csv")))];
  const answer = (persona, item) => long.find((row) => row.persona_id === persona && row.item_id === item);
  for (const format of ["csv", "xlsx", "jsonl", "parquet", "sav"]) {
    await project.sondage(`export study.run --wide --out wide.${format}`);
    const rows = [...rowsOf(await readTable(project.path(`wide.${format}`)))];
    expect(rows).toHaveLength(40);
    for (const { persona_id, Q2_2, Q3_7, synthetic } of rows) {
      const { status, response } = answer(String(persona_id), "Q3");
      const picked = status === "valid" ? String(Number(/Fun/.test(response))) : "null";
      expect([Q2_2, String(Q3_7), synthetic], format).toEqual([
        answer(String(persona_id), "Q2.2").response,
        picked,
        "true",
      ]);
    }
  }
  const { variables } = await readDataset(project.path("wide.sav"));
  const { label, value_labels } = variables.find(({ name }) => name === "Q2_2");
  expect([label, value_labels.find(({ code }) => code === 3).label]).toEqual(["Question 2? Trams", "Good"]);
  expect(project.read("wide.codebook.csv")).toContain("Q2_2,Question 2? Trams,3,Good");
});

test("Qualtrics' responses correct a run, as labels or as numbers, without their previews", async () => {
  const header = [
    "StartDate,Status,ResponseId,age,Q1,Q2_1",
    "Start Date,Response Type,Response ID,age,Question 1?,Question 2? - Buses",
    range(6).map((index) => `"{""ImportId"":""c${index}""}"`),
  ];
  const responses = (status, preview, yes, no, good, poor) =>
    range(45).map((row) => {
      const answers = row >= 40 ? [no, poor] : [row % 4 < 3 ? yes : no, row % 5 < 4 ? good : poor];
      return ["2026-03-01 10:00:00", row >= 40 ? preview : status, `R_${row}`, row < 20 ? "young" : "old", ...answers];
    });
  const files = {
    labels: responses("IP Address", "Survey Preview", "Yes", "No", "Good", "Poor"),
    numbers: responses(0, 1, 1, 2, 3, 1),
  };
  const project = scratch({
    "survey.qsf": qsf,
    "study.json": { ...study, correct: { file: "people.csv", sample: "random" } },
  });
  for (const rows of Object.values(files)) {
    project.write("people.csv", [...header, ...rows].join("\r\n"));
    const { estimates, warnings } = JSON.parse((await project.sondage("run study.json --output-format json")).stdout);
    const human = (term, level) =>
      estimates.find((row) => row.source === "human" && row.term === term && row.level === level);
    expect([human("Q1", "Yes"), human("Q2.1", "Good")]).toMatchObject([
      { estimate: expect.closeTo(0.75), n: 40 },
      { estimate: expect.closeTo(0.8), n: 40 },
    ]);
    expect(warnings.join()).toContain("Left out 5 responses");
  }
});

test.each([
  ["survey.qsf out.csv", /End out.csv in .yaml or .json/],
  ["cut.qsf out.yaml", /cut.qsf is cut short/],
  ["people.csv people.csv", /one file over another/],
  ["people.csv out.qsf", /people.csv/],
])("convert %s is refused", async (names, message) => {
  const project = scratch({
    "survey.qsf": qsf,
    "cut.qsf": JSON.stringify(qsf).slice(0, 99),
    "people.csv": "a,b\n1,2\n",
  });
  expect(await project.sondage(`convert ${names}`)).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
});
