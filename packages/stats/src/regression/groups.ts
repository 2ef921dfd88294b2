/** Rows gathered by a code: group g holds `rows[starts[g]]` up to, but not including, `rows[starts[g + 1]]`. */
export interface RowGroups {
  count: number;
  starts: Int32Array;
  rows: Int32Array;
}

/** Gathers rows by their code, in order of code and then of row. Unused codes and rows coded -1 are left out. */
export function gatherRows(codes: Int32Array): RowGroups {
  let largest = -1;
  for (let row = 0; row < codes.length; row++) if (codes[row]! > largest) largest = codes[row]!;
  const next = new Int32Array(largest + 1);
  for (let row = 0; row < codes.length; row++) if (codes[row]! >= 0) next[codes[row]!]!++;

  const starts = new Int32Array(next.length + 1);
  let count = 0;
  for (let code = 0; code < next.length; code++) {
    if (next[code] === 0) continue;
    starts[count + 1] = starts[count]! + next[code]!;
    next[code] = starts[count++]!;
  }
  const rows = new Int32Array(starts[count]!);
  for (let row = 0; row < codes.length; row++) if (codes[row]! >= 0) rows[next[codes[row]!]!++] = row;
  return { count, starts: starts.subarray(0, count + 1), rows };
}

export function rowsInGroup({ starts, rows }: RowGroups, group: number): Int32Array {
  return rows.subarray(starts[group]!, starts[group + 1]!);
}

/** Whether any code is -1. On a long column this is several times quicker than `includes`. */
export function hasMissing(codes: Int32Array): boolean {
  let all = 0;
  for (let row = 0; row < codes.length; row++) all |= codes[row]!;
  return all < 0;
}
