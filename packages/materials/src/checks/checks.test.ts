import { randomFor, range } from "@sondage/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { checkMaterials, readMaterials } from "../index.ts";
import { featureSets, nearDuplicates } from "./near-duplicates.ts";

const setOf = (texts) =>
  readMaterials(Object.entries(texts).flatMap(([condition, own]) => [own].flat().map((text) => ({ condition, text }))));
const result = (name, texts, settings = {}) =>
  checkMaterials(setOf(texts), settings).checks.find((each) => each.check === name);
const ofLength = (count) => "the cat ".repeat(count).split(" ").slice(0, count).join(" ");

// Figures marked "baseline" are those that repllm 0.4.0 prints.
describe("length", () => {
  it("gives the baseline's deviations from the mean over texts", () => {
    const found = result("length", { A: [ofLength(3), ofLength(7)], B: ofLength(1) });
    expect(found.status).toBe("fail");
    expect(found.figures.grand_mean_words).toBeCloseTo(3.667, 3);
    expect(found.tables.by_condition.map((row) => row.deviation.toFixed(3))).toEqual(["0.364", "0.727"]);
  });

  it("fails 80 against 119 words, and passes a gap exactly at the limit", () => {
    expect(result("length", { A: [79, 81].map(ofLength), B: [118, 120].map(ofLength) }).status).toBe("fail");
    expect(result("length", { A: ofLength(90), B: ofLength(110) }).status).toBe("pass");
  });

  it("does not flag a few words' difference among texts that are otherwise equal", () => {
    const lengths = (last) => ({ A: [20, 20, 20, 20, 20].map(ofLength), B: [20, 20, 20, 20, last].map(ofLength) });
    expect(result("length", lengths(27))).toMatchObject({ flags: [], notes: [] });
    expect(result("length", lengths(31)).flags).toMatchObject([{ material_id: "m0010" }]);
    const plain = "The cat sat on the mat all day long.";
    const flagsWith = (text) => result("readability", { A: [plain, plain, plain], B: [plain, text] }).flags;
    expect(flagsWith("The animal sat on the carpet all day long.")).toEqual([]);
    expect(flagsWith("The domesticated animal occupied the upholstery indefinitely all day.")).toHaveLength(1);
  });

  it("flags an outlier, and checks each factor", () => {
    const rows = [50, 52, 48, 51, 49, 50, 53, 120].map((n, i) => ({
      a: i % 2,
      b: i < 4 ? "x" : "y",
      text: ofLength(n),
    }));
    const found = checkMaterials(readMaterials(rows, { condition: ["a", "b"] }));
    expect(found.checks.filter((each) => each.check === "length").map((each) => each.factor)).toEqual([
      "a",
      "b",
      "condition",
    ]);
    expect(found.flags.filter((flag) => flag.reason.includes("120 words"))).toMatchObject([{ material_id: "m0008" }]);
  });
});

describe("readability", () => {
  it("gives the baseline's grades for 9 words of 17 syllables, and 10 of 15", () => {
    const found = result("readability", {
      A: "The happy doctor never wanted seven yellow paper tickets.",
      B: "The happy doctor had a big yellow paper ticket too.",
    });
    expect(found.tables.by_condition.map((row) => row.mean_grade.toFixed(1))).toEqual(["10.2", "6.0"]);
    expect(found.figures.max_diff).toBeCloseTo(4.2, 1);
    expect(found.status).toBe("fail");
  });

  it("fails a condition that cannot be measured", () => {
    expect(result("readability", { A: "The cat sat down.", B: "?!" }).status).toBe("fail");
  });

  it("does not grade another language, declared or not", () => {
    const french = "Le conseil municipal propose une nouvelle ligne de tramway entre la gare et le port. ".repeat(2);
    expect(result("readability", { A: french, B: french }).status).toBe("not_checked");
    expect(result("readability", { A: "Oui.", B: "Non." }, { language: "fr" }).status).toBe("not_checked");
  });
});

describe("leakage", () => {
  it.each([
    ["économique", "Un argument Économique.", true],
    ["économique", "Des arguments économiques.", true],
    ["level (2)", "Go to level (2) now.", true],
    ["level (2)", "Go to level 23.", false],
    ["moral", "It is morally right.", true],
    ["moral", "An amoral plan.", false],
    ["economic", "A socio-economic gap.", true],
    ["loss_frame", "The losses framed it.", true],
    ["经济", "这对经济有好处。", true],
    ["경제", "경제를 살린다", true],
    ["экономический", "Экономическая выгода.", true],
    ["constructor", "A plain text.", false],
  ])("looks for %s in %s", (label, text, leaks) => {
    expect(result("leakage", { [label]: "Nothing here.", other: text }).status).toBe(leaks ? "fail" : "pass");
  });

  it("does not pass labels that it could not look for", () => {
    expect(result("leakage", { A: "A cat.", B: "A dog." }).status).toBe("not_checked");
    expect(result("leakage", { A: "A cat.", moral: "A dog." }).status).toBe("not_checked");
    expect(result("leakage", { A: "An AI cat.", B: "A dog." }, { leakage_terms: ["AI"] }).status).toBe("fail");
  });

  it("takes synonyms and exemptions", () => {
    const texts = { moral: "It is ethical.", other: "It lifts morale." };
    const found = result("leakage", texts, { extra_terms: ["ethics"], allowed_terms: ["morale"] });
    expect(found.tables.flagged).toMatchObject([{ term: "ethics", found: "ethical" }]);
  });
});

describe("overlap and duplicates", () => {
  it("gives the baseline's Jaccard index, with accented words intact", () => {
    const found = result("overlap", { A: "été à b c d e f", B: "Été à g h i j k" });
    expect(found.tables.pairwise[0].jaccard).toBeCloseTo(0.167, 3);
  });

  it("reports that there is nothing to compare", () => {
    expect(result("overlap", { A: "…", B: "words" })).toMatchObject({ status: "not_checked", figures: {} });
  });

  it("fails a shared vocabulary only when the texts cannot be told apart", () => {
    const random = randomFor(["pools"]);
    const pool = (from) =>
      range(80).map(() =>
        range(12)
          .map(() => `w${Math.floor(random() < 0.6 ? from + random() * 15 : random() * 30)}`)
          .join(" "),
      );
    expect(result("overlap", { A: pool(0), B: pool(15) })).toMatchObject({
      status: "pass",
      figures: { max_observed: 1 },
    });
    expect(result("overlap", { A: pool(0), B: pool(0) }).status).toBe("fail");
  });

  it("fails near-identical versions and copies, but not minimal pairs", () => {
    const text = (word) =>
      `${range(30)
        .map((i) => `w${i}`)
        .join(" ")} ${word}`;
    expect(result("duplicates", { A: [text("one"), text("two")], B: "else" }).flags).toMatchObject([
      { material_id: "m0002" },
    ]);
    expect(result("duplicates", { A: text("one"), B: text("One!") }).status).toBe("fail");
    expect(result("duplicates", { A: text("one"), B: text("two") })).toMatchObject({
      status: "pass",
      notes: [/minimal/],
    });
  });

  it("finds what comparing every pair finds", () => {
    const texts = fc.array(fc.array(fc.constantFrom(..."abcd"), { minLength: 1, maxLength: 8 }), { maxLength: 16 });
    fc.assert(
      fc.property(texts, (words) => {
        const sets = words.map((own) => new Set([...own, ...own.slice(1).map((word, i) => own[i] + word)]));
        const alike = (a, b) => [...a].filter((each) => b.has(each)).length / new Set([...a, ...b]).size > 0.6;
        const expected = range(sets.length).filter((i) => sets.slice(0, i).some((earlier) => alike(sets[i], earlier)));
        expect(nearDuplicates(featureSets(words), 0.6).map((pair) => pair.index)).toEqual(expected);
      }),
    );
  });

  it("finds the planted pairs among 10,000 texts from a small vocabulary", () => {
    const random = randomFor(["many"]);
    const texts = range(10_000).map(() => range(40).map(() => `w${Math.floor(random() * 60)}`));
    for (const i of range(20)) texts[9000 + i] = texts[i].with(i, "changed");
    const found = nearDuplicates(featureSets(texts), 0.75);
    expect(found.map((pair) => [pair.earlier, pair.index])).toEqual(range(20).map((i) => [i, 9000 + i]));
  });
});

describe("the whole tier", () => {
  const good = { sunny: "The cat sat on a mat.", rainy: "The dog lay on a rug." };

  it("cannot pass with missing texts, and counts a missing label without making it a group", () => {
    expect(checkMaterials(setOf(good)).verdict).toBe("pass");
    const found = checkMaterials(setOf({ sunny: [good.sunny, null], rainy: [good.rainy, " "], "": "x", NA: "y" }));
    expect(found).toMatchObject({ verdict: "fail", n_missing: 2, n_no_condition: 2 });
    expect(found.checks[1].tables.by_condition.map((row) => row.condition)).toEqual(["sunny", "rainy"]);
  });

  it("runs a user's check, and never passes one that breaks", () => {
    const verdictWith = (run) => checkMaterials(setOf(good), {}, [{ name: "mine", run }]).verdict;
    expect(verdictWith(({ texts }) => ({ status: texts.length === 2 ? "fail" : "pass", summary: "" }))).toBe("fail");
    expect(verdictWith(() => JSON.parse("{"))).toBe("incomplete");
    expect(verdictWith(() => ({ pass: true }))).toBe("incomplete");
  });

  it("applies the study's own rules", () => {
    expect(result("rules", good, { required_terms: ["cats"], max_words: 6 }).flags).toMatchObject([
      { material_id: "m0002" },
    ]);
  });

  it.each([{ length: -1 }, { leakage: 2 }, { min_overlap: 0.95 }, { skip: ["lenght"] }])("refuses %o", (settings) => {
    expect(() => checkMaterials(setOf(good), settings)).toThrow(expect.objectContaining({ name: "InputError" }));
  });
});
