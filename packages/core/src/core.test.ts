import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import {
  apportion,
  askUsable,
  balancedOrder,
  blockedArm,
  checked,
  checkTemplate,
  fanOut,
  fill,
  needAll,
  numberColumn,
  Parked,
  randomFor,
  range,
  rowsOf,
  settleAll,
  tableFromRows,
  weightColumn,
} from "./index.ts";

describe("derived draws", () => {
  test("the first draws of neighbouring keys are uniform and unrelated", () => {
    const first = range(20_000).map((index) => randomFor([110, "item", index])());
    const cells = new Array(100).fill(0);
    for (let i = 0; i < first.length; i += 2) cells[Math.floor(first[i] * 10) * 10 + Math.floor(first[i + 1] * 10)]++;
    const chiSquare = cells.reduce((sum, count) => sum + (count - 100) ** 2 / 100, 0);
    // R: qchisq(0.999, 99)
    expect(chiSquare).toBeLessThan(148.23);
  });

  test("each run of positions holds every arm once, and every thing in every place once", () => {
    fc.assert(
      fc.property(fc.integer(), fc.integer({ min: 1, max: 9 }), fc.nat(50), (seed, size, block) => {
        const positions = range(size).map((offset) => block * size + offset);
        expect(positions.map((position) => blockedArm([seed], position, size)).sort()).toEqual(range(size));
        const orders = positions.map((position) => balancedOrder([seed], position, size));
        for (const order of orders) expect(order.toSorted()).toEqual(range(size));
        for (const place of range(size)) expect(orders.map((order) => order[place]).sort()).toEqual(range(size));
      }),
    );
  });

  test("apportioned counts sum to the total, each within one of its share", () => {
    fc.assert(
      fc.property(fc.array(fc.integer({ min: 1, max: 999 }), { minLength: 1 }), fc.nat(5000), (weights, total) => {
        const counts = apportion(weights, total);
        const sum = weights.reduce((a, b) => a + b);
        expect(counts.reduce((a, b) => a + b)).toBe(total);
        for (const [i, count] of counts.entries()) expect(Math.abs(count - (weights[i] / sum) * total)).toBeLessThan(1);
      }),
    );
  });
});

describe("templates", () => {
  test("fill once, and leave other braces alone", () => {
    const values = { a: "{b}", b: "$& x" };
    expect(fill('{a} {b} {{a}} {"a": 1}', (name) => values[name])).toBe('{b} $& x {a} {"a": 1}');
  });

  test("refuse an unknown name, and offer the nearest", () => {
    expect(() => checkTemplate("A {cohrt} voter", ["cohort"], "The template")).toThrow(/\{cohrt\}.*"cohort"/);
  });
});

describe("fanning out", () => {
  const pause = () => new Promise((resolve) => setImmediate(resolve));

  test("keeps to the width, and goes on past a parked task", async () => {
    let [running, most] = [0, 0];
    const settled = await settleAll({ width: 3 }, range(10), async (input) => {
      most = Math.max(most, ++running);
      await pause();
      running--;
      if (input === 4) throw new Parked("cap", "No money.");
      return input * 2;
    });
    expect(most).toBe(3);
    expect(settled.map((each) => each.parked?.reason ?? each.value)).toEqual([0, 2, 4, 6, "cap", 10, 12, 14, 16, 18]);
  });

  test("a step that needs every answer tries them all, then parks", async () => {
    const tried = [];
    const all = needAll({ width: 1 }, range(3), async (input) => {
      tried.push(input);
      if (input === 0) throw new Parked("failed", "Down.");
    });
    await expect(all).rejects.toMatchObject({ reason: "earlier" });
    expect(tried).toEqual([0, 1, 2]);
  });

  test("another error waits for the tasks under way, and starts no more", async () => {
    const ended = [];
    const tasks = fanOut({ width: 2 }, range(9), async (input) => {
      await pause();
      if (input === 0) throw new Error("bug");
      await pause();
      ended.push(input);
    });
    await expect(tasks.next()).rejects.toThrow("bug");
    expect(ended).toEqual([1]);
  });
});

describe("asking again", () => {
  const ask = async (...replies) => {
    const calls = [];
    const runner = { ask: async (call) => ({ finish: "stop", ...replies[calls.push(call) - 1] }) };
    const call = { key: ["q"], request: { kind: "chat", messages: [{ role: "user", content: "Yes?" }] } };
    const outcome = await askUsable(runner, call, (text) =>
      text === "yes" ? { value: true } : { problem: "Say yes." },
    );
    return { outcome, calls };
  };

  test("tells the model what was wrong, under a new key", async () => {
    const { outcome, calls } = await ask({ text: "perhaps" }, { text: "yes" });
    expect(outcome).toMatchObject({ status: "valid", value: true, attempts: 2 });
    expect(calls[1].key).toEqual(["q", 2]);
    expect(calls[1].request.messages.at(-1).content).toContain("Say yes.");
  });

  test("gives up after three replies, and never presses a refusal", async () => {
    expect((await ask({ text: "a" }, { text: "" }, { text: "c" })).outcome).toMatchObject({
      status: "invalid",
      attempts: 3,
    });
    expect((await ask({ text: "No.", finish: "refusal" })).outcome).toMatchObject({ status: "refused", attempts: 1 });
  });
});

describe("tables", () => {
  test("rows survive the trip through columns", () => {
    const row = fc.record({ n: fc.option(fc.integer()), s: fc.option(fc.string({ minLength: 1 })) });
    fc.assert(fc.property(fc.array(row), (rows) => void expect([...rowsOf(tableFromRows(rows))]).toEqual(rows)));
  });

  test("a bad number or weight is refused with its place", () => {
    const table = { ...tableFromRows([{ W: "1,5" }, { W: "NA" }]), source: "a.csv", lines: Int32Array.of(4, 6) };
    expect(() => numberColumn(table, "w")).toThrow(/a\.csv, line 4: "1,5"/);
    expect([...numberColumn({ ...table, decimal_comma: true }, "w").values]).toEqual([1.5, Number.NaN]);
    expect(() => weightColumn({ ...table, decimal_comma: true }, "w")).toThrow(/line 6.*missing/);
  });
});

test("a mistyped key is named, with the nearest known one", () => {
  const schema = z.union([z.string(), z.strictObject({ options: z.array(z.string()).optional() })]);
  expect(() => checked(schema, { optoins: [] }, "item")).toThrow('Unknown key "optoins". Did you mean "options"?');
});
