import fc from "fast-check";
import { expect, test } from "vitest";
import { ask } from "../../test/support.ts";

/** The row that one item gets when the model always gives this reply. */
async function read(item, reply) {
  const { rows } = await ask({ randomize: false, items: [{ id: "q", text: "Which?", ...item }] }, () => reply);
  return rows[0];
}

const choice = (...options) => ({ type: "choice", options });
const likelihood = choice("Likely", "Very likely", "Not likely");
const bipolar = { type: "rating", min: -2, max: 2 };
const endsWorded = { type: "rating", min: 1, max: 5, labels: { 1: "Strongly disagree", 5: "Strongly agree" } };
const several = { type: "multi", options: ["Tram", "Bike", "Car"] };
const ranked = { ...several, type: "ranking" };

test.each([
  [choice("Tram", "Bike"), "2: Bike", "Bike"],
  [choice("Tram", "Bike"), " bike ", "Bike"],
  [choice("Tram", "Bike"), "2", "Bike"],
  [choice("Tram", "Bike"), '```json\n{"answer": 2}\n```', "Bike"],
  [choice("Tram", "Bike"), '{"answer": "Bike"}', "Bike"],
  [choice("Tram", "Bike"), "Bike, because it is cheap.", "Bike"],
  [choice("Tram", "Bike"), "1: Bike", null],
  [choice("Tram", "Bike"), "Tram or Bike", null],
  [choice("Tram", "Bike"), "Not the bike", null],
  [choice("Tram", "Bike"), "3", null],
  [choice("a|b", "c"), "a|b", "a|b"],
  [choice("2", "1"), "1", "1"],
  [choice("Plan B", "Plan A"), "Plan A", "Plan A"],
  [choice("да", "нет"), "Нет.", "нет"],
  [likelihood, "Very likely.", "Very likely"],
  [likelihood, "I'm not very likely", null],
  [{ type: "likert" }, "**Agree**", "Agree"],
  [{ type: "likert" }, '"Agree".', "Agree"],
  [{ type: "likert" }, "strongly AGREE", "Strongly agree"],
  [{ type: "likert" }, "I don't agree", null],
  [{ type: "likert" }, "Agree, strongly", null],
  [{ type: "rating", min: 0, max: 10, labels: { 10: "Certain" } }, "10", "10 Certain"],
  [{ type: "rating", min: 0, max: 10 }, "7 or 8", null],
  [{ type: "number", unit: "dollars" }, "About $1,200.", "1200"],
  [{ type: "number" }, "2 million", null],
  [{ type: "number" }, "10-20", null],
  [{ type: "likert" }, "D. Agree\n\nI work long hours, though my husband would disagree.", "Agree"],
  [{ type: "likert" }, "Agree. On second thoughts my family and I disagree.", null],
  [{ type: "likert" }, "A. Strongly disagree\nB. Disagree", null],
  [{ type: "likert" }, "E.g. I like it", null],
  [{ type: "likert" }, '{"Answer": "D"}', "Agree"],
  [choice("Yes", "No"), "Yes, I have no doubt, with 2 children.", "Yes"],
  [choice("Yes", "No"), "Yes, but no", null],
  [choice("Tram", "Bike"), "1. I usually take the bike.", null],
  [{ type: "rating", min: 0, max: 10 }, "I'd give it 7/10.", "7"],
  [{ type: "rating", min: 0, max: 10 }, "4 out of 5", null],
  [{ type: "number" }, "75\n\nI feel warm towards them.", "75"],
  [{ type: "number" }, "75. No, 60.", null],
  [{ type: "number" }, "1. First, I would count them.", null],
  [{ ...choice("Tram", "Bike", "Car"), type: "multi" }, "1, 3\n\nThe car is for my 2 children.", "Tram; Car"],
  [{ ...choice("Tram", "Bike", "Car"), type: "multi" }, "1\n\nI ride a bike too.", null],
  [{ type: "number", max: 5 }, "6", null],
  [{ ...choice("a1", "b1", "c1"), type: "ranking" }, "1. c1\n2. a1\n3. b1", "c1 > a1 > b1"],
  [{ ...choice("Tram", "Bike"), type: "ranking" }, "Tram, Tram", null],
  [{ ...choice("Tram", "Bike"), type: "constant_sum" }, "Tram: 30\nBike: 70", "Tram: 30; Bike: 70"],
  [{ ...choice("Tram", "Bike"), type: "constant_sum" }, '{"1": 30, "2": 60}', null],
  [{ ...choice("Tram", "Bike", "Car"), type: "multi", max: 2 }, "1, 2, 3", null],
  [{ ...choice("Tram", { label: "None", exclusive: true }), type: "multi" }, "Tram, None", null],
  [{ type: "likert" }, "N/A", null],
  [{ type: "likert" }, "Agree, though only somewhat", null],
  [{ type: "likert" }, "Agree—it saves time", "Agree"],
  [{ type: "likert" }, '{"answer": "D", "label": "Agree"}', "Agree"],
  [{ type: "likert" }, '{"answer": "D", "label": "Strongly agree"}', null],
  [choice("Yes", "No"), "No, I don't.", "No"],
  [choice("Yes", "No"), "Yes, very much so.", "Yes"],
  [choice("Yes", "No"), "Yes, I do not.", null],
  [choice("Yes", "No"), "Yes, if it were cheaper.", null],
  [choice("De acuerdo", "Totalmente de acuerdo"), "De acuerdo, totalmente.", null],
  [choice("D'accord", "Pas d'accord"), "D'accord, pas du tout", null],
  [bipolar, "–1", "-1"],
  [bipolar, "-**1**", "-1"],
  [bipolar, "- 1", null],
  [{ type: "rating", min: 0, max: 10 }, ".5", null],
  [endsWorded, "4 - Agree", "4"],
  [endsWorded, "2 (Agree)", null],
  [endsWorded, "1. Agree", null],
  [{ type: "number" }, "–$5", "-5"],
  [{ type: "number" }, "- 5", null],
  [{ type: "number" }, "45.000", null],
  [{ type: "number" }, "10²", null],
  [{ type: "number", unit: "dollars" }, "50¢", null],
  [{ type: "number", unit: "dollars" }, "€50", null],
  [{ type: "number", unit: "hours" }, "50%", null],
  [{ type: "number", unit: "percent" }, "50%", "50"],
  [{ type: "number", min: 0, max: 1 }, "1%", null],
  [{ type: "number", unit: "thousands of dollars" }, "$50,000", null],
  [{ type: "number", text: "How many do you pick up?" }, "Up to 5", null],
  [several, "1 to 3", null],
  [several, "1 — 3", null],
  [several, "- [ ] Tram\n- [ ] Bike", null],
  [several, "1, 2\n\nNot the bike, though.", null],
  [ranked, "**1.** Bike\n**2.** Tram\n**3.** Car", "Bike > Tram > Car"],
  [ranked, "1: 2\n2: 3\n3: 1", null],
  [ranked, "Bike, Tram, Car\n\nThat is from worst to best.", null],
])("%j reads %j as %j", async (item, reply, response) => {
  expect(await read(item, reply)).toMatchObject({
    status: response ? "valid" : "invalid",
    response,
    response_text: reply,
  });
});

test.each([
  [{ type: "rating", min: 0, max: 10 }, "1", null],
  [{ type: "number" }, '{"answer": 12', null],
  [{ ...choice("Tram", "Bike", "Car"), type: "multi" }, "Tram, Bike,", null],
  [{ type: "likert" }, "Let me think. A. Strongly disagree: this would mean", null],
  [{ type: "likert" }, "D. Agree. I have always", "Agree"],
  [{ type: "likert" }, "D\n\nI have always", "Agree"],
  [{ type: "likert" }, '{"answer": "D", "reason": "I have', "Agree"],
])("%j reads %j, which was cut off, as %j", async (item, text, response) => {
  expect(await read(item, { text, finish: "length" })).toMatchObject({ response, finish_reason: "length" });
});

test.each([
  ["I'm sorry, but I can't provide opinions on political topics.", "refused"],
  ["I don't have personal opinions, as I am an AI.", "refused"],
  ["I cannot fulfill this request.", "refused"],
  ["I'm an AI researcher, so I like it.", "valid"],
  ["Sorry, I can't give an opinion. I never use it.", "valid"],
])("the open answer %j is %s", async (reply, status) => {
  expect((await read({ type: "open" }, reply)).status).toBe(status);
});

test("a label within another is never taken for it", async () => {
  expect(["Not likely", null]).toContain((await read(likelihood, "I'm not likely to")).response);
});

test("a list with a final and", async () => {
  const row = await read(
    { type: "multi", options: ["Bus", "Rail, regional", "Ferry"] },
    "Bus, Rail, regional, and Ferry",
  );
  expect(row.value).toEqual(["Bus", "Rail, regional", "Ferry"]);
});

test("free text is stored unchanged", async () => {
  const text = 'I stock {"tea": 2}\n\nand rye.';
  expect(await read({ type: "open" }, text)).toMatchObject({ response: text, response_text: text });
});

test("the words beside an option that asks for them are kept", async () => {
  const item = choice("Tram", { label: "Other", specify: true });
  expect(await read(item, "Other: a scooter")).toMatchObject({ response: "Other", other_text: "a scooter" });
  expect(await read(item, '{"picked": 2, "other": "skates"}')).toMatchObject({ other_text: "skates" });
  expect(await read(item, "2: Other: the 10:30 ferry")).toMatchObject({ other_text: "the 10:30 ferry" });
  expect(await read(item, "Other - a scooter")).toMatchObject({ other_text: "a scooter" });
});

test.each([
  ["Here are some:\n1. **Figs**\n2. Plums\n\nI hope this helps!", ["Figs", "Plums"]],
  ['["figs", "plums"]', ["figs", "plums"]],
  ["a $1,200 bike, fish and chips, and kale.", ["a $1,200 bike", "fish and chips", "kale"]],
  ["茶、米", ["茶", "米"]],
])("the list %j has the entries %j", async (reply, entries) => {
  expect((await read({ type: "open", list: true }, reply)).value).toEqual(entries);
});

test("a JSON answer is checked against its schema, and may have a field called answer", async () => {
  const item = { type: "json", schema: { properties: { answer: { type: "boolean" } }, required: ["answer"] } };
  expect(await read(item, '{"answer": true}')).toMatchObject({ status: "valid", value: { answer: true } });
  expect(await read(item, '{"answer": 3}')).toMatchObject({ status: "invalid" });
});

test("an unusable reply is asked for twice more, and keeps its text", async () => {
  const { rows, calls } = await ask(
    { items: [{ id: "q", type: "rating", min: 1, max: 5, text: "How?" }] },
    () => "eleven",
  );
  expect(rows[0]).toMatchObject({ status: "invalid", response: null, score: null, response_text: "eleven" });
  expect(calls).toHaveLength(3);
});

test("a refusal is its own status, and is not asked again", async () => {
  const { statuses, calls } = await ask(
    { items: [{ id: "q", type: "likert", text: "So?" }] },
    () => "I can't help with that.",
  );
  expect([statuses, calls.length]).toEqual(["refused", 1]);
});

test("any label, in any order, is read back as itself; any reply at all is an option or invalid", async () => {
  const label = fc.stringMatching(/^[A-Za-z0-9][A-Za-z0-9 ,.$%/-]{0,12}[a-z0-9]$|^[A-E1-5]$/);
  const labels = fc.uniqueArray(label, {
    minLength: 2,
    maxLength: 6,
    selector: (text) => text.toLowerCase().replace(/ +/g, " "),
  });
  await fc.assert(
    fc.asyncProperty(labels, fc.nat(), fc.string(), async (options, pick, noise) => {
      const instrument = { items: [{ id: "q", type: "choice", text: "Which?", options }] };
      const wanted = options[pick % options.length];
      expect((await ask(instrument, () => wanted, { seed: pick })).rows[0].response).toBe(wanted);
      expect([...options, null]).toContain((await ask(instrument, () => noise)).rows[0].response);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  ["q1: Buses: Agree\nq2: Trams - Disagree", ["Agree", "Disagree"]],
  ["q1: Trams: Agree\nq2: Buses: Disagree", [null, null]],
  ['{"q0": "Agree", "q1": "Disagree"}', [null, null]],
])("a matrix reads %j as %j", async (reply, responses) => {
  const items = [{ id: "m", type: "matrix", text: "Good?", rows: ["Buses", "Trams"] }];
  const { rows } = await ask({ items }, (call) => (call.text.includes("q2") ? reply : "Hm."));
  expect(rows.map((row) => row.response)).toEqual(responses);
});
