import { EXTENSION, RECORD, SYSTEM_MISSING, segmentWidths, slotsOf } from "./format.ts";
import { cut, type Layout } from "./layout.ts";

export const BIAS = 100;
const [FORMAT_TEXT, FORMAT_NUMBER] = [1, 5];
const [NOMINAL, SCALE] = [1, 3];
const UTF_8 = 65001;

function ints(...values: number[]): Buffer {
  const bytes = Buffer.alloc(values.length * 4);
  for (const [index, value] of values.entries()) bytes.writeInt32LE(value, index * 4);
  return bytes;
}

function float(value: number): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeDoubleLE(value);
  return bytes;
}

function padded(text: string, length: number): Buffer {
  const bytes = Buffer.alloc(length, " ");
  bytes.write(text);
  return bytes;
}

function extension(subtype: number, size: number, parts: Buffer[]): Buffer[] {
  const content = Buffer.concat(parts);
  return content.length > 0 ? [ints(RECORD.extension, subtype, size, content.length / size), content] : [];
}

/** The 8-byte name of the variable at a slot. The real names are in an extension. */
const shortName = (slot: number): string => `V${(slot + 1).toString(36).toUpperCase()}`;

function* variableRecords(layout: Layout, firstSlot: number): Generator<Buffer> {
  let slot = firstSlot;
  for (const width of segmentWidths(layout.width)) {
    const label = slot === firstSlot ? cut(layout.label ?? "", 255) : "";
    const length = Buffer.byteLength(label);
    const format = width > 0 ? (FORMAT_TEXT << 16) | (width << 8) : (FORMAT_NUMBER << 16) | (12 << 8) | layout.decimals;
    yield* [ints(RECORD.variable, width, Number(length > 0), 0, format, format), padded(shortName(slot), 8)];
    if (length > 0) yield* [ints(length), padded(label, Math.ceil(length / 4) * 4)];
    for (let more = 1; more < slotsOf(width); more++) yield* [ints(RECORD.variable, -1, 0, 0, 0, 0), padded("", 8)];
    slot += slotsOf(width);
  }
}

function* valueLabelRecords({ valueLabels }: Layout, slot: number): Generator<Buffer> {
  if (valueLabels.length === 0) return;
  yield ints(RECORD.valueLabels, valueLabels.length);
  for (const { code, label } of valueLabels) {
    const length = Buffer.byteLength(cut(label, 120));
    yield* [float(Number(code)), Buffer.of(length), padded(cut(label, 120), Math.ceil((length + 1) / 8) * 8 - 1)];
  }
  yield ints(RECORD.labelledVariables, 1, slot + 1);
}

/** SPSS shows these 80-byte lines on DISPLAY DOCUMENTS. */
function documentRecord(note: string): Buffer[] {
  const lines: Buffer[] = [];
  for (let rest = note.replace(/\s+/g, " "); rest !== ""; ) {
    const fitting = cut(rest, 80);
    const line = fitting === rest ? rest : fitting.slice(0, fitting.lastIndexOf(" ") + 1) || fitting;
    lines.push(padded(line, 80));
    rest = rest.slice(line.length);
  }
  return lines.length > 0 ? [ints(RECORD.document, lines.length), ...lines] : [];
}

function display({ width, valueLabels }: Layout): Buffer[] {
  const measure = width === 0 && valueLabels.length === 0 ? SCALE : NOMINAL;
  return segmentWidths(width).map(() => ints(measure, width > 0 ? 24 : 12, Number(width === 0)));
}

/** All that comes before the cases. */
export function dictionary(layouts: readonly Layout[], cases: number, note: string): Buffer {
  let slots = 0;
  const placed = layouts.map((layout) => {
    const slot = slots;
    for (const width of segmentWidths(layout.width)) slots += slotsOf(width);
    return { layout, slot };
  });
  const longNames = placed.map(({ layout, slot }) => `${shortName(slot)}=${layout.name}`);
  const longWidths = placed
    .filter(({ layout }) => segmentWidths(layout.width).length > 1)
    .map(({ layout, slot }) => Buffer.from(`${shortName(slot)}=${layout.width}\0\t`));
  const lowest = -1.7976931348623155e308;
  return Buffer.concat([
    padded("$FL2@(#) SPSS DATA FILE Sondage", 64),
    ints(2, slots, 1, 0, cases),
    float(BIAS),
    // No date is recorded, so the same data give the same bytes.
    padded("01 Jan 7000:00:00", 17),
    padded(note, 64),
    Buffer.alloc(3),
    ...placed.flatMap(({ layout, slot }) => [...variableRecords(layout, slot)]),
    ...placed.flatMap(({ layout, slot }) => [...valueLabelRecords(layout, slot)]),
    ...documentRecord(note),
    ...extension(EXTENSION.machineIntegers, 4, [ints(20, 0, 0, -1, 1, 1, 2, UTF_8)]),
    ...extension(EXTENSION.machineFloats, 8, [SYSTEM_MISSING, Number.MAX_VALUE, lowest].map(float)),
    ...extension(EXTENSION.display, 4, layouts.flatMap(display)),
    ...extension(EXTENSION.longNames, 1, [Buffer.from(longNames.join("\t"))]),
    ...extension(EXTENSION.veryLongStrings, 1, longWidths),
    ...extension(EXTENSION.encoding, 1, [Buffer.from("UTF-8")]),
    ints(RECORD.end, 0),
  ]);
}
