import { columnNumber, type Parts } from "./unzip.ts";

/** Merged cells, by their first and last row and column, from 0. */
export interface Merge {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

/** What the cells' values do not tell about a sheet. */
export interface Layout {
  hidden: boolean;
  merges: Merge[];
  /** The address of a formula that has no stored result. */
  uncalculated?: string;
}

const MERGE = /<(?:\w+:)?mergeCell ref="([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})"/g;
/** An empty value is a result only in a cell of text, which has `t="str"`. */
const UNCALCULATED = /<c r="(\w+)"(?: s="\d+")?(?: t="n")?><f>[^<]*<\/f>(?:<v ?\/>|<v><\/v>)?<\/c>/;

const textOf = (parts: Parts, name: string): string => parts[name]?.toString("latin1") ?? "";
const tagsIn = (xml: string, name: string): string[] => xml.match(new RegExp(`<(?:\\w+:)?${name} [^<>]*>`, "g")) ?? [];
const attribute = (tag: string, name: string) => new RegExp(`[\\s:]${name}="([^"]*)"`).exec(tag)?.[1];

/** Reads the layout of a sheet, by its place in the workbook. */
export function layoutsOf(parts: Parts): (index: number) => Layout {
  const links = tagsIn(textOf(parts, "xl/_rels/workbook.xml.rels"), "Relationship");
  const targets = new Map(links.map((tag) => [attribute(tag, "Id"), attribute(tag, "Target")]));
  const sheets = tagsIn(textOf(parts, "xl/workbook.xml"), "sheet");
  return (index) => {
    const tag = sheets[index] ?? "";
    const xml = textOf(parts, `xl/${targets.get(attribute(tag, "id"))?.replace(/^\/xl\//, "")}`);
    const merges = Array.from(xml.matchAll(MERGE), ([, left, top, right, bottom]) => ({
      top: Number(top) - 1,
      left: columnNumber(left!) - 1,
      bottom: Number(bottom) - 1,
      right: columnNumber(right!) - 1,
    }));
    return { hidden: /hidden/i.test(attribute(tag, "state") ?? ""), merges, uncalculated: UNCALCULATED.exec(xml)?.[1] };
  };
}

/** The moment from which the workbook counts days. A time with no date falls on it. */
export const epochOf = (parts: Parts): number =>
  /date1904="(1|true)"/.test(textOf(parts, "xl/workbook.xml")) ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30);
