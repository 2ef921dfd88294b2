// SPSS system files, as described in the appendix "System File Format" of GNU PSPP's developer guide.

export const RECORD = { variable: 2, valueLabels: 3, labelledVariables: 4, document: 6, extension: 7, end: 999 };

export const EXTENSION = {
  machineIntegers: 3,
  machineFloats: 4,
  display: 11,
  longNames: 13,
  veryLongStrings: 14,
  encoding: 20,
  longStringLabels: 21,
  longStringMissing: 22,
};

/** In compressed data, the codes from 1 to 251 stand for small whole numbers. */
export const OPCODE = { padding: 0, end: 252, raw: 253, spaces: 254, missing: 255 };

export const SYSTEM_MISSING = -Number.MAX_VALUE;

/** A case is a row of 8-byte slots. A number has width 0 and takes one. */
export const slotsOf = (width: number): number => Math.max(1, Math.ceil(width / 8));

/** A string wider than this is split among several variables, each of which holds this many of its bytes. */
export const SEGMENT_BYTES = 255;

/** The declared widths of a string's segments, which count 252 bytes to each. */
export function segmentWidths(width: number): number[] {
  if (width <= SEGMENT_BYTES) return [width];
  const full = Math.ceil(width / 252) - 1;
  return [...Array<number>(full).fill(SEGMENT_BYTES), width - full * 252];
}

export const MOST_STRING_BYTES = 32_767;
