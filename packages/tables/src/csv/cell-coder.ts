import type { TextColumn } from "@sondage/core";
import type { Scanner } from "./scanner.ts";

/** A slot of the hash table holds where a cell was first seen, its length, its hash and its level's code. */
const [START, LENGTH, HASH, CODE, SLOT] = [0, 1, 2, 3, 4];

/** Codes one column's cells by their bytes, so that each distinct cell is decoded once. */
export class CellCoder {
  private slots = new Int32Array(16 * SLOT);
  private used = 0;
  private readonly levels = new Map<string, number>();
  private readonly view: DataView;
  /** Unknown to the file's author, so that no file can be made whose cells all collide. */
  private readonly salt = (Math.random() * 2 ** 32) | 0;
  codes = new Int32Array(0);

  constructor(private readonly scanner: Scanner) {
    this.view = new DataView(scanner.bytes.buffer, scanner.bytes.byteOffset, scanner.bytes.length);
  }

  /** The code of the cell that the scanner has just read; -1 if it is empty. */
  code(): number {
    const { start, end } = this.scanner;
    const length = end - start;
    if (length === 0) return -1;
    const hash = this.hash(start, end);
    const { slots } = this;
    const mask = slots.length - SLOT;
    let at = (hash * SLOT) & mask;
    for (; slots[at + LENGTH] !== 0; at = (at + SLOT) & mask) {
      if (slots[at + HASH] === hash && slots[at + LENGTH] === length && this.same(slots[at + START]!, start, length)) {
        return slots[at + CODE]!;
      }
    }
    return this.add(at, hash);
  }

  reserve(rows: number): void {
    const grown = new Int32Array(rows).fill(-1);
    grown.set(this.codes);
    this.codes = grown;
  }

  finish(name: string, length: number): TextColumn {
    return { type: "text", name, codes: this.codes.subarray(0, length), levels: [...this.levels.keys()] };
  }

  private add(at: number, hash: number): number {
    const { start, end } = this.scanner;
    const text = this.scanner.text(start, end);
    let code = text === "" ? -1 : this.levels.get(text);
    if (code === undefined) {
      code = this.levels.size;
      this.levels.set(text, code);
    }
    this.slots.set([start, end - start, hash, code], at);
    if (++this.used * 2 * SLOT > this.slots.length) this.grow();
    return code;
  }

  private grow(): void {
    const old = this.slots;
    const slots = new Int32Array(old.length * 2);
    const mask = slots.length - SLOT;
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from + LENGTH] === 0) continue;
      let to = (old[from + HASH]! * SLOT) & mask;
      while (slots[to + LENGTH] !== 0) to = (to + SLOT) & mask;
      for (let field = 0; field < SLOT; field++) slots[to + field] = old[from + field]!;
    }
    this.slots = slots;
  }

  private hash(start: number, end: number): number {
    const { view } = this;
    let hash = this.salt;
    let at = start;
    for (; at + 4 <= end; at += 4) hash = mix(hash, view.getInt32(at, true));
    for (; at < end; at++) hash = mix(hash, view.getUint8(at));
    return hash;
  }

  private same(a: number, b: number, length: number): boolean {
    const { view } = this;
    let at = 0;
    for (; at + 4 <= length; at += 4) if (view.getInt32(a + at, true) !== view.getInt32(b + at, true)) return false;
    for (; at < length; at++) if (view.getUint8(a + at) !== view.getUint8(b + at)) return false;
    return true;
  }
}

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}
