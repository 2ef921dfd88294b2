import { expect, test } from "vitest";
import { describeReference, referenceJson } from "../../../../test/reference.ts";
import { interviews, wasAsked } from "../../test/interviews.ts";
import { fromQsf, reportedItems, toQsf } from "../index.ts";

const NAMES = ["covid_symptom_survey_wave4", "question_types", "survey_logic"];
const imported = (name) => fromQsf(referenceJson(`qsf/${name}.qsf`));

describeReference("real Qualtrics files", () => {
  // The expected figures are direct counts of each file's JSON.
  test.each(NAMES)("%s has its questions in order, with their choices and logic", (name) => {
    const expected = referenceJson(`qsf/${name}.expected.json`);
    const items = imported(name).instrument.blocks.flatMap((block) => block.items);
    expect(expected.questions_in_flow_order).toHaveLength(expected.n_questions_in_flow);
    for (const { export_tag: tag, type, selector, ...question } of expected.questions_in_flow_order) {
      if (type === "DB") {
        expect(items[0].stimulus).toBeTruthy();
        continue;
      }
      const isTyped = selector === "FORM" || (type === "Matrix" && selector === "TE");
      const own = items.splice(0, type === "SBS" ? 2 : isTyped ? question.n_choices * (question.n_answers || 1) : 1);
      for (const { id } of own) expect(id.startsWith(tag), id).toBe(true);
      const [item] = own;
      if (type === "MC" && !question.carry_forward) expect(item.options, tag).toHaveLength(question.n_choices);
      if (item.rows) expect(item.rows, tag).toHaveLength(question.n_choices);
      if (item.rows && type !== "SBS") expect(item.options, tag).toHaveLength(question.n_answers);
      expect([!!item.show_if, !!item.jumps, !!item.randomize], tag).toEqual([
        question.display_logic,
        question.skip_logic,
        !!question.randomization,
      ]);
    }
    expect(items).toEqual([]);
  });

  test.each(NAMES)("%s is the same after an export and another import", (name) => {
    const { instrument } = imported(name);
    const exported = toQsf(instrument);
    expect(exported.unsupported).toEqual([]);
    const back = fromQsf(JSON.parse(JSON.stringify(exported.qsf))).instrument;
    const essence = (each) =>
      reportedItems(each).map(({ id, text, options, filtered, randomized }) => ({
        id,
        text,
        options,
        filtered,
        randomized,
      }));
    expect(essence(back)).toEqual(essence(instrument));
  });

  test("tests of devices, places and contacts, and a web service, are listed", () => {
    const listed = imported("survey_logic")
      .unsupported.map(({ where, message }) => `${where}: ${message}`)
      .join("\n");
    for (const pattern of [/Q2: .*DeviceType/, /Q4: .*PanelData/, /Q5: .*GeoIP/, /WebService FL_7/])
      expect(listed).toMatch(pattern);
  });

  test("the fielded COVID survey runs with its logic honoured", async () => {
    const all = await interviews(imported(NAMES[0]).instrument, 120);
    for (const rows of all) {
      const is = (id, label) => rows[id].response?.startsWith(label) ?? false;
      const picked = (id) => rows[id].value ?? [];
      const asked = Object.keys(rows).filter((id) => wasAsked(rows[id]));
      expect(asked.filter((id) => rows[id].status !== "valid")).toEqual([]);
      if (is("S1", "No")) {
        expect(asked).toEqual(["S1"]);
        continue;
      }
      // Read from the questionnaire's own display logic.
      const expected = {
        B2c: !picked("B2").includes("None of the above"),
        B2b: picked("B2c").length > 0,
        B7: picked("B2c").length > 0,
        B10: is("B8", "Yes"),
        B10a: is("B10", "Yes"),
        B12: is("B10", "No") || is("B8", "No"),
        B12a: is("B12", "Yes"),
        B11: is("B8", "Yes") && !is("B10a", "Yes"),
        C13a: !picked("C13").includes("None of the above"),
        C12: is("C11", "Yes"),
        Q64: is("D9", "Yes"),
        Q65: is("Q64", "Community"),
        D10: is("D9", "Yes"),
      };
      expect(Object.fromEntries(Object.keys(expected).map((id) => [id, asked.includes(id)]))).toEqual(expected);
      expect(asked.filter((id) => /^Q(6[5-9]|7\d|80)$/.test(id))).toHaveLength(Number(expected.Q64));
      if (expected.B2c) expect(rows.B2c.option_order).toEqual(picked("B2"));
      expect(rows.B2.option_order.at(-1)).toBe("None of the above");
    }
    // Left to its tastes, the demo model would refuse consent nine times in ten.
    expect(all.filter((rows) => rows.S1.response === "Yes").length).toBeGreaterThan(96);
    for (const id of ["B2", "B10", "B12a", "C12", "Q64"])
      expect(new Set(all.map((rows) => wasAsked(rows[id]))).size, id).toBe(2);
    expect(new Set(all.map((rows) => rows.B2.option_order?.[0])).size).toBeGreaterThan(10);
  });
});
