import { InputError } from "@sondage/core";
import { tidy } from "../text.ts";
import { restore } from "./formula.ts";

const [LF, CR, SPACE, QUOTE] = [10, 13, 32, 34];

/**
 * Steps through the cells of delimited UTF-8 without making a string of each. Survey files repeat a few labels millions
 * of times, and making those strings is most of what a general CSV library spends.
 */
export class Scanner {
  /** The bytes of the cell just read, with its quotes. */
  start = 0;
  end = 0;
  /** The cell just read was the last of its row. */
  rowEnded = true;

  constructor(
    readonly bytes: Buffer,
    private readonly separator: number,
    readonly source: string,
    public position = 0,
    public line = 1,
  ) {}

  get done(): boolean {
    return this.position >= this.bytes.length;
  }

  nextCell(): void {
    const { bytes, separator } = this;
    const length = bytes.length;
    let at = this.position;
    while (at < length && bytes[at] === SPACE) at++;
    this.start = at;
    if (at < length && bytes[at] === QUOTE) at = this.pastClosingQuote(at + 1);
    let byte = LF;
    for (; at < length; at++) {
      byte = bytes[at]!;
      if (byte === separator || (byte <= CR && (byte === LF || byte === CR))) break;
    }
    this.end = at;
    this.rowEnded = at === length || byte !== separator;
    if (this.rowEnded) this.line++;
    this.position = byte === CR && bytes[at + 1] === LF ? at + 2 : at + 1;
  }

  nextRow(): string[] {
    const cells: string[] = [];
    do {
      this.nextCell();
      cells.push(this.text(this.start, this.end));
    } while (!this.rowEnded);
    return cells;
  }

  cellIsBlank(): boolean {
    const first = this.bytes[this.start]!;
    const visible = first > QUOTE && first < 128;
    return this.start === this.end || (!visible && this.text(this.start, this.end) === "");
  }

  text(start: number, end: number): string {
    const raw = this.bytes.toString("utf8", start, end).trimEnd();
    const quoted = raw.startsWith('"') && raw.endsWith('"');
    return tidy(restore(quoted ? raw.slice(1, -1).replaceAll('""', '"') : raw));
  }

  private pastClosingQuote(from: number): number {
    const { bytes } = this;
    const length = bytes.length;
    let breaks = 0;
    for (let at = from; at < length; at++) {
      const byte = bytes[at]!;
      if (byte > QUOTE) continue;
      if (byte === LF || (byte === CR && bytes[at + 1] !== LF)) breaks++;
      if (byte !== QUOTE) continue;
      at++;
      if (at < length && bytes[at] === QUOTE) continue;
      // A stray quote that is closed by the opening one of a later row would swallow the rows between.
      if (breaks > 0 && !this.endsCell(at)) break;
      this.line += breaks;
      return at;
    }
    throw new InputError(
      `${this.source}, line ${this.line}: a cell opens with a quotation mark that is not closed. ` +
        'Close it, or quote the whole cell and double the marks inside it ("5"" wide").',
    );
  }

  private endsCell(from: number): boolean {
    let at = from;
    while (this.bytes[at] === SPACE) at++;
    return [undefined, this.separator, LF, CR].includes(this.bytes[at]);
  }
}
