/** A small dense matrix, as its rows. */
export type Matrix = Float64Array[];

/** A column that keeps less than this share of its sum of squares is a combination of the earlier ones. */
const DEPENDENT = 1e-10;

/** The rows share one buffer, which is several times quicker to get than one for each. */
export function zeros(rows: number, columns = rows): Matrix {
  const buffer = new ArrayBuffer(8 * rows * columns);
  const matrix: Matrix = [];
  for (let row = 0; row < rows; row++) matrix.push(new Float64Array(buffer, 8 * row * columns, columns));
  return matrix;
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i]! * b[i]!;
  return sum;
}

/** Adds `factor` times `source` to `target`, in place. */
export function addScaled(target: Float64Array, source: Float64Array, factor: number): void {
  if (factor === 0) return;
  for (let i = 0; i < source.length; i++) target[i]! += factor * source[i]!;
}

/** The row vector times the matrix, in a new vector or `into` a given one. Zeros in the vector cost nothing. */
export function times(vector: Float64Array, matrix: Matrix, into?: Float64Array): Float64Array {
  const result = into?.fill(0) ?? new Float64Array(matrix[0]?.length ?? 0);
  for (let i = 0; i < vector.length; i++) addScaled(result, matrix[i]!, vector[i]!);
  return result;
}

export function multiply(a: Matrix, b: Matrix): Matrix {
  return zeros(a.length, b[0]?.length ?? 0).map((row, i) => times(a[i]!, b, row));
}

/** `outer · inner · outer′`. */
export function sandwich(outer: Matrix, inner: Matrix): Matrix {
  return multiply(outer, inner).map((left) => Float64Array.from(outer, (right) => dot(left, right)));
}

/** Copies the lower triangle over the upper, in place. */
export function mirror(matrix: Matrix): Matrix {
  for (const [i, row] of matrix.entries()) for (let j = 0; j < i; j++) matrix[j]![i] = row[j]!;
  return matrix;
}

/**
 * The Cholesky factor R of a positive semi-definite matrix A = R′R, with a row for each independent column.
 * `kept` lists those columns: like R's `lm`, it keeps the earliest.
 */
export function cholesky(matrix: Matrix): { factor: Matrix; kept: number[] } {
  const factor: Matrix = [];
  const kept: number[] = [];
  for (const [column, original] of matrix.entries()) {
    const row = original.slice();
    for (const earlier of factor) addScaled(row, earlier, -earlier[column]!);
    if (!(row[column]! > DEPENDENT * original[column]!)) continue;
    const pivot = Math.sqrt(row[column]!);
    factor.push(row.fill(0, 0, column).map((value) => value / pivot));
    kept.push(column);
  }
  return { factor, kept };
}

/** A matrix T, with a row for each independent column of A, such that T·A·T′ is the identity. */
export function whitener(matrix: Matrix): { transform: Matrix; kept: number[] } {
  const { factor, kept } = cholesky(matrix);
  const transform: Matrix = [];
  for (const [i, column] of kept.entries()) {
    const row = new Float64Array(matrix.length);
    row[column] = 1;
    for (let j = 0; j < i; j++) addScaled(row, transform[j]!, -factor[j]![column]!);
    transform.push(row.map((value) => value / factor[i]![column]!));
  }
  return { transform, kept };
}

/** A generalised inverse of a positive semi-definite matrix: zero in the rows and columns that are not `kept`. */
export function invert(matrix: Matrix): { inverse: Matrix; kept: number[] } {
  const { transform, kept } = whitener(matrix);
  const sum = new OuterSum(matrix.length);
  for (const row of transform) sum.add(row);
  return { inverse: sum.total(), kept };
}

/** For each column that was not kept, the combination of kept ones that equals it, less the column itself. */
export function nullSpaceOf(matrix: Matrix, inverse: Matrix, kept: number[]): Matrix {
  return matrix.flatMap((row, column) =>
    kept.includes(column) ? [] : [times(row, inverse).fill(-1, column, column + 1)],
  );
}

const BATCH = 4;

/** Sums v·v′ over vectors. It takes them four at a time, which reads and writes the total a quarter as often. */
export class OuterSum {
  private readonly sum: Matrix;
  private readonly batch: Matrix;
  private waiting = 0;

  constructor(size: number) {
    this.sum = zeros(size);
    this.batch = zeros(BATCH, size);
  }

  add(vector: Float64Array): void {
    this.batch[this.waiting++]!.set(vector);
    if (this.waiting === BATCH) this.flush();
  }

  total(): Matrix {
    this.flush();
    return mirror(this.sum);
  }

  private flush(): void {
    for (let i = this.waiting; i < BATCH; i++) this.batch[i]!.fill(0);
    const [a, b, c, d] = this.batch as [Float64Array, Float64Array, Float64Array, Float64Array];
    // Two rows at a time share each load. Where the size is odd, the first goes alone.
    const odd = a.length % 2;
    if (odd) this.sum[0]![0]! += a[0]! ** 2 + b[0]! ** 2 + c[0]! ** 2 + d[0]! ** 2;
    for (let i = odd; i < a.length; i += 2) {
      const upper = this.sum[i]!;
      const lower = this.sum[i + 1]!;
      const a0 = a[i]!,
        b0 = b[i]!,
        c0 = c[i]!,
        d0 = d[i]!;
      const a1 = a[i + 1]!,
        b1 = b[i + 1]!,
        c1 = c[i + 1]!,
        d1 = d[i + 1]!;
      if (a0 === 0 && b0 === 0 && c0 === 0 && d0 === 0 && a1 === 0 && b1 === 0 && c1 === 0 && d1 === 0) continue;
      for (let j = 0; j <= i; j++) {
        const aj = a[j]!,
          bj = b[j]!,
          cj = c[j]!,
          dj = d[j]!;
        upper[j]! += a0 * aj + b0 * bj + c0 * cj + d0 * dj;
        lower[j]! += a1 * aj + b1 * bj + c1 * cj + d1 * dj;
      }
      lower[i + 1]! += a1 * a1 + b1 * b1 + c1 * c1 + d1 * d1;
    }
    this.waiting = 0;
  }
}
