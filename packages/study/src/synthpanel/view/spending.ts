import type { Key } from "@sondage/core";
import { type StoredCall, type Tally, tally, type UsageFigures, usageReport } from "@sondage/llm";
import type { Spending } from "./shapes.ts";

export function spendingOf(figures: UsageFigures): Spending {
  const { input_tokens: input, output_tokens, cache_read_tokens: read, cache_write_tokens: written } = figures;
  return {
    usage: {
      input_tokens: input === null ? null : input - read - written,
      output_tokens,
      cache_creation_input_tokens: written,
      cache_read_input_tokens: read,
    },
    cost: figures.cost_usd === null ? "unknown" : `$${figures.cost_usd.toFixed(4)}`,
  };
}

/** What was spent under each account. A call counts in all of those that `accountsOf` gives. */
export function ledgerOf(
  calls: Iterable<StoredCall>,
  accountsOf: (call: StoredCall) => Key[],
): (account: Key) => Spending {
  const accounts = new Map<string, Tally[]>();
  for (const call of calls) {
    for (const account of accountsOf(call).map((key) => JSON.stringify(key))) {
      if (!accounts.has(account)) accounts.set(account, []);
      tally(accounts.get(account)!, call.reply);
    }
  }
  return (account) => spendingOf(usageReport(accounts.get(JSON.stringify(account)) ?? []));
}
