import { InputError } from "@sondage/core";

export function damaged(source: string, fault: string, cause?: unknown): InputError {
  return new InputError(`${source} is damaged or incomplete: ${fault}. Save or download it again.`, { cause });
}

/** Reads a binary file in order. No length that the file states is trusted beyond the file's own end. */
export class ByteReader {
  readonly view: DataView;
  littleEndian = true;
  position = 0;

  constructor(
    readonly bytes: Buffer,
    readonly source: string,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get remaining(): number {
    return this.bytes.length - this.position;
  }

  /** Moves on, and returns where it was. */
  skip(length: number): number {
    if (!(length >= 0 && length <= this.remaining)) throw this.damaged("it ends too soon");
    this.position += length;
    return this.position - length;
  }

  take(length: number): Buffer {
    return this.bytes.subarray(this.skip(length), this.position);
  }

  /** A reader of other bytes from the same file. */
  over(bytes: Buffer): ByteReader {
    return Object.assign(new ByteReader(bytes, this.source), { littleEndian: this.littleEndian });
  }

  uint8(): number {
    return this.view.getUint8(this.skip(1));
  }

  uint16(): number {
    return this.view.getUint16(this.skip(2), this.littleEndian);
  }

  int32(): number {
    return this.view.getInt32(this.skip(4), this.littleEndian);
  }

  int64(): number {
    return Number(this.view.getBigInt64(this.skip(8), this.littleEndian));
  }

  float64(): number {
    return this.view.getFloat64(this.skip(8), this.littleEndian);
  }

  /** `count` things of at least one byte each. */
  list<T>(count: number, read: () => T): T[] {
    if (!(count >= 0 && count <= this.remaining)) throw this.damaged("it ends too soon");
    return Array.from({ length: count }, read);
  }

  damaged(fault: string): InputError {
    return damaged(this.source, fault);
  }
}
