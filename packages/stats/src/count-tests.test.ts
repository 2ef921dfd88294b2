import { expect, test } from "vitest";
import { holm, independenceTest } from "./index.ts";

test("Holm's adjustment matches R's p.adjust", () => {
  expect(holm([0.01, null, 0.04, 0.03, 0.005])).toEqual([0.03, null, 0.06, 0.06, 0.02]);
});

test("a table needs two filled rows and columns", () => {
  const column = [
    [5, 0],
    [7, 0],
  ];
  expect(independenceTest(column)).toBeNull();
  expect(independenceTest([])).toBeNull();
});
