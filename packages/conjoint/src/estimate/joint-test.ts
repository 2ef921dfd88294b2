import type { FTest } from "@sondage/stats";

/** A test that several effects are all 0. Its numbers are `null` when the respondents are too few to run it. */
export interface JointTest {
  test: string;
  /** The attribute or column concerned. */
  term: string;
  f: number | null;
  df1: number | null;
  df2: number | null;
  p_value: number | null;
  chi_square?: number;
  method: string;
}

export function jointTest(test: string, term: string, result: FTest | null, method: string): JointTest {
  return { test, term, ...(result ?? { f: null, df1: null, df2: null, p_value: null }), method };
}
