import { counted, fold } from "@sondage/core";
import { conditionOf } from "../material.ts";
import { percent, quotedList } from "../numbers.ts";
import { isEnglish, measuresOf } from "./balance.ts";
import { type CheckSettings, exceeds, type Flag, notChecked, type TextCheck } from "./check.ts";
import { termFinder, usableLabel } from "./term-finder.ts";

const inEnglish = (settings: CheckSettings): boolean => isEnglish(settings.language ?? "en");

/** A text that names a condition, its own or another's, tells its reader what the study is about. */
export const leakageCheck: TextCheck = {
  name: "leakage",
  run({ set, texts, groups, settings }) {
    const allowed = new Set(settings.allowed_terms.map(fold));
    const wanted = (terms: string[]): string[] => [...new Set(terms)].filter((term) => !allowed.has(fold(term)));
    const labels = settings.leakage_terms
      ? []
      : wanted(set.materials.flatMap((each) => Object.values(each.levels ?? {})));
    const skipped = labels.filter((label) => !usableLabel(label));
    const terms = wanted([...labels.filter(usableLabel), ...(settings.leakage_terms ?? []), ...settings.extra_terms]);
    const tooShort = `Labels too short to look for: ${quotedList(skipped)}. List the leakage terms instead.`;
    if (terms.length === 0) return notChecked(skipped.length > 0 ? tooShort : "There is no term to look for.");

    const find = termFinder(terms, { english: inEnglish(settings), allowed: settings.allowed_terms });
    const leaks = texts.map((text) => ({ text, matches: find(text.text) })).filter((each) => each.matches.length > 0);
    const leaking = new Set(leaks.map((leak) => leak.text));
    const rate = leaks.length / texts.length;
    const failed = exceeds(rate, settings.leakage);
    if (!failed && skipped.length > 0) return notChecked(tooShort);
    return {
      status: failed ? "fail" : "pass",
      summary:
        `${leaks.length} of ${counted(texts.length, "text")} ${leaks.length === 1 ? "holds" : "hold"} a form of ` +
        `${quotedList(terms)} (limit ${percent(settings.leakage)}).`,
      notes: skipped.length > 0 ? [tooShort] : [],
      flags: leaks.map(({ text, matches }) => ({
        material_id: text.material_id,
        reason: `It says ${quotedList(matches.map((match) => match.found))}, which gives a condition away.`,
        advice: `Do not use any form of ${quotedList(matches.map((match) => match.found))}.`,
      })),
      figures: { leak_rate: rate },
      tables: {
        by_condition: [...groups].map(([condition, own]) => {
          const n_flagged = own.filter((text) => leaking.has(text)).length;
          return { condition, n: own.length, n_flagged, leak_rate: own.length > 0 ? n_flagged / own.length : null };
        }),
        flagged: leaks.flatMap(({ text: { material_id, levels }, matches }) =>
          matches.map((match) => ({ material_id, condition: conditionOf(levels, set.factors), ...match })),
        ),
      },
    };
  },
};

/** The study's own rules for every text. */
export const rulesCheck: TextCheck = {
  name: "rules",
  run({ texts, settings }) {
    const { min_words, max_words, required_terms } = settings;
    if (min_words === undefined && max_words === undefined && required_terms.length === 0) return null;
    const find = termFinder(required_terms, { english: inEnglish(settings) });
    const flags = texts.flatMap((text) => {
      const own: Flag[] = [];
      const flag = (reason: string, advice: string) => own.push({ material_id: text.material_id, reason, advice });
      const { words } = measuresOf(text);
      if (min_words && words < min_words)
        flag(`It has under ${min_words} words.`, `Write at least ${min_words} words.`);
      if (max_words && words > max_words) flag(`It has over ${max_words} words.`, `Write at most ${max_words} words.`);
      const present = find(text.text).map((match) => match.term);
      const absent = required_terms.filter((term) => !present.includes(term));
      if (absent.length > 0) flag(`It lacks ${quotedList(absent)}.`, `Mention ${quotedList(absent)}.`);
      return own;
    });
    const broken = new Set(flags.map((flag) => flag.material_id)).size;
    const summary = `${texts.length - broken} of ${counted(texts.length, "text")} keep the rules on words and terms.`;
    return { status: broken > 0 ? "fail" : "pass", summary, flags };
  },
};
