import { countWords, isStopWord, readability, terms } from "@sondage/coding";
import { mean, median, medianAbsoluteDeviation } from "simple-statistics";
import type { LabelledText } from "../material.ts";
import { cohensD, known, largestBy, pairsOf, percent, quotedList, rounded, summarise } from "../numbers.ts";
import { type CheckInput, exceeds, type Flag, notChecked, ONE_CONDITION, perText, type TextCheck } from "./check.ts";

/** Cohen's "large". A gap below it is small beside the differences within conditions. */
const LARGE_D = 0.8;
const UNEVEN_SPREAD = 3;
/** However alike the other texts are, this little sets none apart. */
const FEW_WORDS = 10;
const FEW_SYLLABLES = 6;
/** Flesch–Kincaid's weight on syllables per word. */
const GRADES_PER_SYLLABLE = 11.8;

type Measure = (material: LabelledText) => number | null;

const wordsOf = perText(countWords);
const gradeOf = perText((text) => readability(text).grade);

/** The levels of a factor on one measure. A standard deviation up to `slight` is not worth a note. */
function compare({ groups }: CheckInput, measure: Measure, slight: number) {
  const levels = [...groups].map(([condition, texts]) => ({
    condition,
    ...summarise(texts.flatMap((text) => measure(text) ?? [])),
  }));
  const measured = levels.filter((level) => level.n > 0);
  const pairwise = pairsOf(measured).map(([a, b]) => ({
    condition_1: a.condition,
    condition_2: b.condition,
    difference: a.mean - b.mean,
    d: cohensD(a.mean - b.mean, a, b),
  }));
  const unmeasurable = levels.filter((level) => level.n === 0).map((level) => level.condition);
  const spreads = levels.filter((level) => level.n >= 5).sort((a, b) => a.sd - b.sd);
  const [least, most] = [spreads[0], spreads.at(-1)];
  const uneven = least && most && most.sd > Math.max(slight, UNEVEN_SPREAD * least.sd);
  const notes = uneven
    ? [`"${most.condition}" varies more (SD ${rounded(most.sd)}) than "${least.condition}" (SD ${rounded(least.sd)}).`]
    : [];
  return { levels, pairwise, unmeasurable, notes };
}

/** Texts over 3.5 robust standard deviations from the median, and far enough from it to matter. */
function outliers(
  texts: LabelledText[],
  measure: Measure,
  matters: (typical: number, text: LabelledText) => number,
  explain: (value: number, typical: number) => Omit<Flag, "material_id">,
): Flag[] {
  const values = texts.flatMap((text) => measure(text) ?? []);
  if (values.length < 5) return [];
  const typical = median(values);
  const usual = 3.5 * 1.4826 * medianAbsoluteDeviation(values);
  return texts.flatMap((text) => {
    const value = measure(text);
    const far = value !== null && exceeds(Math.abs(value - typical), Math.max(usual, matters(typical, text)));
    return far ? [{ material_id: text.material_id, ...explain(value, typical) }] : [];
  });
}

export const lengthCheck: TextCheck = {
  name: "length",
  perFactor: true,
  run(input) {
    const { texts, groups, settings } = input;
    const { levels, pairwise, unmeasurable, notes } = compare(input, wordsOf, FEW_WORDS / 2);
    const grand = summarise(texts.map(wordsOf)).mean;
    if (groups.size < 2) return ONE_CONDITION;
    if (unmeasurable.length > 0)
      return { status: "fail", summary: `There is no text for ${quotedList(unmeasurable)}.` };
    if (grand === 0) return notChecked("The texts hold no words.");

    const by_condition = levels.map(({ condition, n, mean: mean_words, sd }) => ({
      condition,
      n,
      mean_words,
      sd_words: known(sd),
      mean_chars: mean(groups.get(condition)!.map(({ text }) => [...text].length)),
      deviation: Math.abs(mean_words - grand) / grand,
    }));
    const furthest = largestBy(by_condition, (row) => row.deviation);
    const wide = pairwise.filter(
      (pair) => exceeds(Math.abs(pair.difference) / grand, settings.length) && Math.abs(pair.d ?? Infinity) > LARGE_D,
    );
    const failed = wide.length > 0 || exceeds(furthest.deviation, settings.length);
    const [short, long] = [
      largestBy(levels, (level) => -level.mean),
      largestBy(levels.toReversed(), (level) => level.mean),
    ];
    const gap = (long.mean - short.mean) / grand;
    const excused = !failed && exceeds(gap, settings.length) ? ", but texts vary more within conditions" : "";
    return {
      status: failed ? "fail" : "pass",
      summary:
        `Mean length runs from ${rounded(short.mean)} words ("${short.condition}") to ${rounded(long.mean)} ` +
        `("${long.condition}"): a gap of ${percent(gap)} (limit ${percent(settings.length)})${excused}.`,
      notes,
      flags: outliers(
        texts,
        wordsOf,
        (typical) => Math.max(FEW_WORDS, typical * settings.length),
        (value, typical) => ({
          reason: `It has ${value} words, where ${rounded(typical, 0)} is typical.`,
          advice: `Write about ${rounded(typical, 0)} words.`,
        }),
      ),
      figures: { grand_mean_words: grand, max_deviation: furthest.deviation, max_gap: gap },
      tables: { by_condition, pairwise },
    };
  },
};

export const isEnglish = (language: string): boolean => /^(en\b|en_|eng$|english$)/i.test(language);

/** About four in ten words of English prose are function words; hardly any of another language's look like them. */
function looksEnglish(texts: LabelledText[]): boolean {
  const sample = terms(
    texts
      .slice(0, 50)
      .map(({ text }) => text.slice(0, 1000))
      .join(" "),
  );
  return (
    sample.length < 40 || sample.filter((word) => word.length > 1 && isStopWord(word)).length > 0.12 * sample.length
  );
}

export const readabilityCheck: TextCheck = {
  name: "readability",
  perFactor: true,
  run(input) {
    const { texts, groups, settings } = input;
    if (groups.size < 2) return ONE_CONDITION;
    if (settings.language ? !isEnglish(settings.language) : !looksEnglish(texts)) {
      const cause = settings.language ? `are in "${settings.language}"` : "do not look English";
      return notChecked(
        `The grade is defined for English, and the texts ${cause}. Skip it, or set the language to en.`,
      );
    }
    const { levels, pairwise, unmeasurable, notes } = compare(input, gradeOf, settings.readability / 2);
    if (unmeasurable.length === levels.length) return notChecked("No text has English words to measure.");
    if (unmeasurable.length > 0) {
      return { status: "fail", summary: `No text of ${quotedList(unmeasurable)} can be measured.` };
    }
    const [easy, hard] = [
      largestBy(levels, (level) => -level.mean),
      largestBy(levels.toReversed(), (level) => level.mean),
    ];
    const unmeasured = texts.filter((text) => gradeOf(text) === null);
    return {
      status: exceeds(hard.mean - easy.mean, settings.readability) ? "fail" : "pass",
      summary:
        `Mean grade runs from ${rounded(easy.mean)} ("${easy.condition}") to ${rounded(hard.mean)} ` +
        `("${hard.condition}"): a gap of ${rounded(hard.mean - easy.mean)} (limit ${settings.readability}).`,
      notes,
      flags: [
        ...unmeasured.map(({ material_id }) => ({ material_id, reason: "Its reading grade cannot be measured." })),
        ...outliers(
          texts,
          gradeOf,
          (_, text) => Math.max(settings.readability, (GRADES_PER_SYLLABLE * FEW_SYLLABLES) / wordsOf(text)),
          (value, typical) => ({
            reason: `Its reading grade is ${rounded(value)}, where ${rounded(typical)} is typical.`,
            advice: `Use ${value > typical ? "shorter" : "longer"} words and sentences than you otherwise would.`,
          }),
        ),
      ],
      figures: { max_diff: hard.mean - easy.mean, unmeasurable: unmeasured.length },
      tables: {
        by_condition: levels.map(({ condition, n, mean, sd }) => ({
          condition,
          n,
          mean_grade: mean,
          sd_grade: known(sd),
        })),
        pairwise,
      },
    };
  },
};

export function measuresOf(material: LabelledText): { words: number; fk_grade: number | null } {
  return { words: wordsOf(material), fk_grade: gradeOf(material) };
}
