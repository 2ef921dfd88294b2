import { expect, test } from "vitest";
import { allowancesOf, retryAfter } from "./allowances.ts";

test("a time is read against the server's clock, however wrong ours is", () => {
  const headers = {
    date: "Sat, 01 Jan 2000 12:00:00 GMT",
    "retry-after": "Sat, 01 Jan 2000 12:00:07 GMT",
    "anthropic-ratelimit-requests-remaining": "3",
    "anthropic-ratelimit-requests-reset": "2000-01-01T12:00:30Z",
  };
  expect(retryAfter(headers)).toBe(7000);
  expect(allowancesOf(headers)).toEqual([{ resource: "requests", remaining: 3, reset_ms: 30_000 }]);
});

test.each([
  ["2m59.56s", 179_560],
  ["577ms", 577],
  ["1.5", 1500],
  ["1800000000", undefined],
])("a reset of %s is %s ms away", (reset, ms) => {
  const [allowance] = allowancesOf({ "x-ratelimit-remaining-tokens": "9", "x-ratelimit-reset-tokens": reset });
  expect(allowance.reset_ms).toBe(ms);
});
