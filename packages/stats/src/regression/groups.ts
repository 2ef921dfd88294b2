/** Rows gathered by a code: group g holds `rows[starts[g]]` up to, but not including, `rows[starts[g + 1]]`. */
export interface RowGroups {
  count: number;
  starts: Int32Array;
  rows: Int32Array;
}

/** Gathers rows by their code, in order of code and then of row. Unused codes and rows coded -1 are left out. */
export function gatherRows(codes: Int32Array): RowGroups {
  const next = countCodes(codes, largestOf(codes) + 1);
  const starts = new Int32Array(next.length + 1);
  let count = 0;
  for (let code = 0; code < next.length; code++) {
    if (next[code] === 0) continue;
    starts[count + 1] = starts[count]! + next[code]!;
    next[code] = starts[count++]!;
  }
  return { count, starts: starts.subarray(0, count + 1), rows: placeRows(codes, next, starts[count]!) };
}

// Each long loop has a function of its own, which the compiler optimises once.
function largestOf(codes: Int32Array): number {
  let largest = -1;
  for (let row = 0; row < codes.length; row++) if (codes[row]! > largest) largest = codes[row]!;
  return largest;
}

/** How many rows have each code from 0 to `size - 1`. */
export function countCodes(codes: Int32Array, size: number): Int32Array {
  const counts = new Int32Array(size);
  for (let row = 0; row < codes.length; row++) if (codes[row]! >= 0) counts[codes[row]!]!++;
  return counts;
}

function placeRows(codes: Int32Array, next: Int32Array, length: number): Int32Array {
  const rows = new Int32Array(length);
  for (let row = 0; row < codes.length; row++) if (codes[row]! >= 0) rows[next[codes[row]!]!++] = row;
  return rows;
}

export function rowsInGroup({ starts, rows }: RowGroups, group: number): Int32Array {
  return rows.subarray(starts[group]!, starts[group + 1]!);
}

/** Whether any code is -1. On a long column this is several times quicker than `includes`. */
export function hasMissing(codes: Int32Array): boolean {
  let all = 0;
  let row = codes.length;
  for (; row >= 4; row -= 4) all |= codes[row - 1]! | codes[row - 2]! | codes[row - 3]! | codes[row - 4]!;
  while (row > 0) all |= codes[--row]!;
  return all < 0;
}
