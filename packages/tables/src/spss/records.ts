import type { ByteReader } from "../byte-reader.ts";
import { RECORD, slotsOf } from "./format.ts";

/** Text stays as bytes, because the encoding is stated only after it. */
export interface VariableRecord {
  name: Buffer;
  label: Buffer;
  width: number;
  slot: number;
  formatType: number;
  missing: Buffer[];
  missingRange?: [number, number];
  valueLabels: { code: Buffer; label: Buffer }[];
}

/** All that comes before the cases. */
export interface Records {
  compression: number;
  bias: number;
  /** -1 if the writer did not know. */
  cases: number;
  slots: number;
  variables: VariableRecord[];
  extensions: Map<number, Buffer>;
}

const roundUp = (length: number, unit: number): number => Math.ceil(length / unit) * unit;

function readVariable(reader: ByteReader, slot: number): VariableRecord {
  const [width, hasLabel, missingCount, format] = [reader.int32(), reader.int32(), reader.int32(), reader.int32()];
  if (width < -1 || width > 255 || hasLabel >>> 1 || Math.abs(missingCount) > 3 || missingCount === -1) {
    throw reader.damaged("a variable's description makes no sense");
  }
  reader.skip(4);
  const name = reader.take(8);
  const labelLength = hasLabel ? reader.int32() : 0;
  const label = reader.take(roundUp(labelLength, 4)).subarray(0, labelLength);
  const missingRange: [number, number] | undefined =
    missingCount < 0 ? [reader.float64(), reader.float64()] : undefined;
  const missing = reader.list(missingRange ? -missingCount - 2 : missingCount, () => reader.take(8));
  return { name, label, width, slot, formatType: (format >> 16) & 0xff, missing, missingRange, valueLabels: [] };
}

function readValueLabels(reader: ByteReader, bySlot: VariableRecord[]): void {
  const labels = reader.list(reader.int32(), () => {
    const code = reader.take(8);
    const length = reader.uint8();
    return { code, label: reader.take(roundUp(length + 1, 8) - 1).subarray(0, length) };
  });
  if (reader.int32() !== RECORD.labelledVariables) throw reader.damaged("some value labels belong to no variable");
  for (const position of reader.list(reader.int32(), () => reader.int32())) {
    const variable = bySlot[position - 1];
    if (!variable) throw reader.damaged("some value labels belong to no variable");
    variable.valueLabels = variable.valueLabels.length > 0 ? variable.valueLabels.concat(labels) : labels;
  }
}

export function readRecords(reader: ByteReader): Records {
  reader.skip(64);
  // The layout code is 2 or 3, which shows the byte order.
  reader.littleEndian = reader.take(4)[0] !== 0;
  reader.skip(4);
  const compression = reader.int32();
  reader.skip(4);
  const cases = reader.int32();
  const bias = reader.float64();
  reader.skip(84);

  const bySlot: VariableRecord[] = [];
  const extensions = new Map<number, Buffer>();
  for (let type = reader.int32(); type !== RECORD.end; type = reader.int32()) {
    if (type === RECORD.variable) bySlot.push(readVariable(reader, bySlot.length));
    else if (type === RECORD.valueLabels) readValueLabels(reader, bySlot);
    else if (type === RECORD.document) reader.skip(reader.int32() * 80);
    else if (type === RECORD.extension) extensions.set(reader.int32(), reader.take(reader.int32() * reader.int32()));
    else throw reader.damaged(`its dictionary has a record of the unknown type ${type}`);
  }
  reader.skip(4);

  // The later slots of a string have records too, with a width of -1.
  const variables = bySlot.filter((variable) => variable.width >= 0);
  const endOf = (index: number) => variables[index + 1]?.slot ?? bySlot.length;
  if (variables[0]?.slot !== 0 || variables.some(({ slot, width }, index) => slot + slotsOf(width) !== endOf(index))) {
    throw reader.damaged("the widths of its variables do not add up");
  }
  return { compression, bias, cases, slots: bySlot.length, variables, extensions };
}
