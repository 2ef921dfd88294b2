import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const data = (name) => fileURLToPath(new URL(`../../shared/data/${name}`, import.meta.url));

/** Demographics only: the file's other columns are close to some of the questions. */
export const FIELDS = ["age_group", "gender", "race_ethnicity", "education", "household_income", "region"];

/**
 * A study in which adults drawn from the National Financial Well-Being Survey (CFPB, 2016) answer its own questions,
 * and are compared with what its respondents said. `keep` picks some of the 40 questions.
 */
export function cfpbStudy({ n, keep = () => true, ...settings }) {
  const items = JSON.parse(readFileSync(data("benchmark/items.json"), "utf8"))
    .filter(keep)
    .map(({ item_id, text, options, ordered }) => ({
      id: item_id,
      type: ordered ? "likert" : "choice",
      text,
      options,
    }));
  return {
    title: "Financial well-being",
    seed: 110,
    panel: { data: data("personas/cfpb2016_adults.csv"), columns: FIELDS, weights: "weight", n },
    instrument: { ...settings, items },
    benchmark: {
      file: [data("benchmark/benchmark.csv"), data("benchmark/benchmark_by_group.csv")],
      name: "the National Financial Well-Being Survey (CFPB, 2016)",
    },
  };
}
