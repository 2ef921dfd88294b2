import type { Writable, WriteOptions } from "../options.ts";
import { tableOf } from "../records.ts";
import { OPCODE, SEGMENT_BYTES, segmentWidths, slotsOf } from "./format.ts";
import { layoutsOf } from "./layout.ts";
import { BIAS, dictionary } from "./write-dictionary.ts";

const CHUNK_BYTES = 2 ** 17;

/** Writes slots as runs of eight opcodes, each followed by the slots that have no short form. */
class Compressor {
  readonly ready: Buffer[] = [];
  private chunk = Buffer.alloc(CHUNK_BYTES);
  private run = 0;
  private opcodes = 0;
  private end = 8;

  number(value: number): void {
    if (!Number.isFinite(value)) this.add(OPCODE.missing);
    else if (Number.isInteger(value) && value + BIAS > 0 && value + BIAS < OPCODE.end) this.add(value + BIAS);
    else {
      this.end = this.chunk.writeDoubleLE(value, this.end);
      this.add(OPCODE.raw);
    }
  }

  /** The bytes from `start` to `end`, padded with spaces to fill the slots. */
  text(bytes: Buffer, start: number, end: number, slots: number): void {
    for (let from = start; from < start + slots * 8; from += 8) {
      if (from >= end) {
        this.add(OPCODE.spaces);
        continue;
      }
      for (let at = from; at < from + 8; at++) this.chunk[this.end++] = at < end ? bytes[at]! : 32;
      this.add(OPCODE.raw);
    }
  }

  rest(): Buffer {
    return this.chunk.subarray(0, this.opcodes > 0 ? this.end : this.run);
  }

  private add(opcode: number): void {
    this.chunk[this.run + this.opcodes++] = opcode;
    if (this.opcodes < 8) return;
    if (this.end + 72 > CHUNK_BYTES) {
      this.ready.push(this.chunk.subarray(0, this.end));
      this.chunk = Buffer.alloc(CHUNK_BYTES);
      this.end = 0;
    }
    this.run = this.end;
    this.end += 8;
    this.opcodes = 0;
  }
}

/** A compressed .sav file in UTF-8. */
export function* spssFile(data: Writable, options: WriteOptions, path: string): Generator<Buffer> {
  const table = tableOf(data, options);
  const layouts = layoutsOf(table, options, path);
  yield dictionary(layouts, table.length, options.note ?? "");
  const segments = layouts.map(({ width }) => segmentWidths(width).map(slotsOf));
  const text = Buffer.alloc(layouts.reduce((most, { width }) => Math.max(most, width), 0));
  const compressor = new Compressor();
  for (let row = 0; row < table.length; row++) {
    for (const [index, layout] of layouts.entries()) {
      const cell = layout.cell(row);
      if (typeof cell === "number") {
        compressor.number(cell);
        continue;
      }
      const length = text.write(cell);
      for (const [segment, slots] of segments[index]!.entries()) {
        const start = segment * SEGMENT_BYTES;
        compressor.text(text, start, Math.min(length, start + SEGMENT_BYTES), slots);
      }
    }
    yield* compressor.ready.splice(0);
  }
  yield compressor.rest();
}
