import { inflateSync } from "node:zlib";
import { type ByteReader, damaged } from "../byte-reader.ts";
import { checkBytes } from "../limits.ts";
import { OPCODE, SYSTEM_MISSING } from "./format.ts";
import type { Records } from "./records.ts";

const FOUR_SPACES = 0x20202020;

/** The data of a .zsav file are those of a compressed .sav file, deflated in blocks that a trailer lists. */
function inflated(reader: ByteReader): ByteReader {
  reader.skip(8);
  const trailer = reader.over(reader.bytes.subarray(reader.int64()));
  trailer.skip(20);
  const blocks = trailer.list(trailer.int32(), () => {
    trailer.skip(8);
    return { start: trailer.int64(), size: Math.max(1, trailer.int32()), packed: trailer.int32() };
  });
  const total = blocks.reduce((sum, block) => sum + block.size, 0);
  checkBytes(reader.source, total);
  const parts = blocks.map(({ start, size, packed }) => {
    try {
      return inflateSync(reader.bytes.subarray(start, start + packed), { maxOutputLength: size });
    } catch (error) {
      throw damaged(reader.source, "its data cannot be unpacked", error);
    }
  });
  return reader.over(Buffer.concat(parts));
}

function* plainCases(data: ByteReader, row: Buffer): Generator<void> {
  while (data.remaining > 0) {
    data.take(row.length).copy(row);
    yield;
  }
}

/** Each run of eight opcodes is followed by the slots that they could not abbreviate. */
function* compressedCases(data: ByteReader, row: Buffer, bias: number): Generator<void> {
  const { bytes, view, littleEndian } = data;
  const slots = data.over(row).view;
  let filled = 0;
  let ended = false;
  while (data.remaining > 0 && !ended) {
    const opcodes = data.skip(8);
    for (let at = opcodes; at < opcodes + 8 && !ended; at++) {
      const opcode = bytes[at]!;
      ended = opcode === OPCODE.end;
      if (opcode === OPCODE.padding || ended) continue;
      if (opcode === OPCODE.raw || opcode === OPCODE.spaces) {
        const from = opcode === OPCODE.raw ? data.skip(8) : -1;
        slots.setInt32(filled, from < 0 ? FOUR_SPACES : view.getInt32(from));
        slots.setInt32(filled + 4, from < 0 ? FOUR_SPACES : view.getInt32(from + 4));
      } else {
        slots.setFloat64(filled, opcode === OPCODE.missing ? SYSTEM_MISSING : opcode - bias, littleEndian);
      }
      filled = (filled + 8) % row.length;
      if (filled === 0) yield;
    }
  }
  if (filled > 0) throw data.damaged("its last row is cut short");
}

/** The number of cases, and an iterator that puts each one's slots in `row` in turn. */
export function openCases(
  reader: ByteReader,
  records: Records,
  row: Buffer,
): { length: number; cases: Iterable<void> } {
  if (![0, 1, 2].includes(records.compression)) throw reader.damaged("its kind of compression is unknown");
  const { bytes, position } = records.compression === 2 ? inflated(reader) : reader;
  function open(): Iterable<void> {
    const data = reader.over(bytes.subarray(position));
    return records.compression === 0 ? plainCases(data, row) : compressedCases(data, row, records.bias);
  }
  // Counted first, so that nothing is allocated on the header's word.
  let length = 0;
  for (const _ of open()) length++;
  if (records.cases >= 0 && records.cases !== length) {
    throw reader.damaged(`it should have ${records.cases} rows, but has ${length}`);
  }
  return { length, cases: open() };
}
