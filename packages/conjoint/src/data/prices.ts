import { fold, InputError } from "@sondage/core";

const AMOUNT = /\d(?:[\d.,'’ ]*\d)?/;
/** Its one separator may be a decimal mark, or may set off thousands. */
const DOUBTFUL = /^[1-9]\d{0,2}[.,]\d{3}$/;

interface Price {
  label: string;
  digits: string;
  /** The label without its amount or spaces. */
  unit: string;
  sign: number;
}

function priceIn(label: string): Price {
  const text = fold(label).replace(/(?<!\d)\.(?=\d)/, "0.");
  if (/^[\d.]+e[+-]?\d+$/.test(text)) return { label, digits: Number(text).toFixed(12), unit: "", sign: 1 };
  if (text === "free") return { label, digits: "0", unit: "", sign: 1 };
  const digits = AMOUNT.exec(text)?.[0].replace(/['’ ]/g, "");
  const unit = text.replace(AMOUNT, "").replace(/[-−+ ]/g, "");
  // A spreadsheet's #DIV/0! is no price of 0.
  if (digits === undefined || /\d|^#/.test(unit)) {
    throw new InputError(`The price "${label}" is not one amount. Write prices such as 10, $10 or 9.99 a month.`);
  }
  return { label, digits, unit, sign: /^\D{0,4}[-−]\D?\d/.test(text) ? -1 : 1 };
}

/** The decimal mark, if these digits alone show it. */
function markOf(digits: string): string | undefined {
  const last = digits.match(/[.,]/g)?.at(-1);
  if (last === undefined || DOUBTFUL.test(digits)) return undefined;
  const repeated = digits.indexOf(last) < digits.lastIndexOf(last);
  return repeated === (last === ",") ? "." : ",";
}

function refuse({ label }: Price): never {
  throw new InputError(
    `The price "${label}" is ambiguous. Write it with no thousands separator, and with two or four decimals if any.`,
  );
}

/** The mark for a doubtful price: the one that the others show, or else the table's, unless that looks wrong. */
function markAmong(price: Price, all: Price[], decimalComma: boolean): string {
  const shown = [...new Set(all.flatMap(({ digits }) => markOf(digits) ?? []))];
  if (shown.length > 0) return shown.length === 1 ? shown[0]! : refuse(price);
  const mark = decimalComma ? "," : ".";
  // "1.200 kr" is more likely twelve hundred than one and a fifth beside "900 kr" or "1.500 kr", as is "1.299 €".
  const looksLarge =
    all.some(({ digits }) => /^\d{3}$/.test(digits)) ||
    (price.unit !== "" && all.every(({ digits }) => !DOUBTFUL.test(digits) || digits.endsWith("0"))) ||
    (!decimalComma && /€|eur/.test(price.unit));
  return price.digits.includes(mark) && looksLarge ? refuse(price) : mark;
}

function amountOf(price: Price, all: Price[], decimalComma: boolean): number {
  const { digits, sign } = price;
  const mark = DOUBTFUL.test(digits) ? markAmong(price, all, decimalComma) : (markOf(digits) ?? ".");
  const [whole = "", decimals = "0", ...more] = digits.split(mark);
  const amount = Number(`${whole.replace(/[.,](?=\d{3}$|\d{2,3}[.,])/g, "")}.${decimals}`);
  return Number.isNaN(amount) || more.length > 0 ? refuse(price) : sign * amount;
}

export interface Prices {
  amounts: number[];
  /** What the labels say besides the amount, such as `$ a month`. */
  unit: string;
  /** The amount of a further price, which may leave out the unit or part of it. */
  read(label: string): number;
}

/** Reads price labels such as `$1,200`, `9,99 €`, `12 a month` and `Free`. They share one unit and one decimal mark. */
export function parsePrices(labels: readonly string[], decimalComma = false): Prices {
  const all = labels.map(priceIn);
  const isPriced = ({ digits }: Price) => /[1-9]/.test(digits);
  const first = all.find(isPriced);
  function amountIn(price: Price, fits: boolean): number {
    if (fits || !isPriced(price)) return amountOf(price, all, decimalComma);
    throw new InputError(
      `The prices "${first?.label}" and "${price.label}" have different units. Write all in one unit.`,
    );
  }
  return {
    amounts: all.map((price) => amountIn(price, price.unit === first?.unit)),
    unit: first?.unit ? first.label.replace(new RegExp(`[-−+]|\\.?${AMOUNT.source}`, "g"), "").trim() : "",
    read(label) {
      const price = priceIn(label);
      return amountIn(price, first?.unit.includes(price.unit) ?? true);
    },
  };
}
