import { fold, InputError } from "@sondage/core";

const AMOUNT = /\d(?:[\d.,'’ ]*\d)?/;

/** The amounts in price labels such as `$1,200`, `9,99 €`, `12 a month` and `Free`. They must share one unit. */
export function parsePrices(labels: readonly string[], decimalComma = false): number[] {
  const parts = labels.map((label) => {
    const text = fold(label).replace(/(?<!\d)\.(?=\d)/, "0.");
    const digits = AMOUNT.exec(text)?.[0];
    const unit = text.replace(AMOUNT, "").replace(/[-−+ ]/g, "");
    if (/^[\d.]+e[+-]?\d+$/.test(text)) return { label, digits: String(Number(text)), unit: "", sign: 1 };
    if (text === "free") return { label, digits: "0", unit, sign: 1 };
    if (digits === undefined || /\d/.test(unit)) {
      throw new InputError(`The price "${label}" is not one amount. Write prices such as 10, $10 or 9.99 a month.`);
    }
    return { label, digits, unit, sign: /^\D{0,4}[-−]\D?\d/.test(text) ? -1 : 1 };
  });
  const priced = parts.filter(({ digits }) => /[1-9]/.test(digits));
  const odd = priced.find(({ unit }) => unit !== priced[0]!.unit);
  if (odd) {
    throw new InputError(
      `The prices "${priced[0]!.label}" and "${odd.label}" have different units. Write all in one unit.`,
    );
  }
  const amounts = parts.map(({ digits, sign }) => sign * amountOf(digits, decimalComma));
  const unread = parts.find((_, index) => Number.isNaN(amounts[index]));
  // Beside "900 €", "1.200 €" is more likely twelve hundred than one and a fifth.
  const doubtful =
    priced.some(({ digits }) => /^\d{3}$/.test(digits)) &&
    !decimalComma &&
    priced.find(({ digits }) => /^[1-9]\d?\.\d{3}$/.test(digits));
  const fault = unread ?? doubtful;
  if (fault) throw new InputError(`The price "${fault.label}" is ambiguous. Write it with no thousands separator.`);
  return amounts;
}

/** The last separator is the decimal one, unless three digits follow it and it is not the table's decimal mark. */
function amountOf(digits: string, decimalComma: boolean): number {
  const plain = digits.replace(/['’ ]/g, "");
  const at = Math.max(plain.lastIndexOf("."), plain.lastIndexOf(","));
  if (at < 0) return Number(plain);
  const mark = plain[at]!;
  const repeated = plain.indexOf(mark) < at;
  const groups = plain.length - at === 4 && plain[0] !== "0" && (repeated || mark !== (decimalComma ? "," : "."));
  if (groups) return Number(plain.replaceAll(mark, ""));
  return repeated ? Number.NaN : Number(`${plain.slice(0, at).replace(/[.,]/g, "")}.${plain.slice(at + 1)}`);
}
