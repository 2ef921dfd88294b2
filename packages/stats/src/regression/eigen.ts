import { addScaled, dot, type Matrix, multiply, zeros } from "./matrix.ts";

const MAX_SWEEPS = 50;
const NEGLIGIBLE = 1e-15;
/** Smaller eigenvalues count as zero. The matrices here are scaled like the identity. */
const SINGULAR = 1e-10;

/** Within this distance of the identity, a series needs fewer operations than the eigenvectors do. */
const NEAR = 0.1;

/** (I − E)^(−1/2) = I + E/2 + 3E²/8 + …, for an E whose norm is at most `size`. */
function binomialSeries(gap: Matrix, size: number): Matrix {
  const sum = zeros(gap.length);
  for (let i = 0; i < sum.length; i++) sum[i]![i] = 1;
  for (let k = 1, factor = 0.5, power = gap; ; k++, factor *= 1 - 0.5 / k, power = multiply(power, gap)) {
    for (let i = 0; i < sum.length; i++) addScaled(sum[i]!, power[i]!, factor);
    if (size ** (k + 1) < NEGLIGIBLE) return sum;
  }
}

/** The symmetric inverse square root, or that of the pseudo-inverse for a singular matrix. */
export function inverseSquareRoot(matrix: Matrix): Matrix {
  const gap = zeros(matrix.length);
  for (const [i, row] of gap.entries()) addScaled(row.fill(1, i, i + 1), matrix[i]!, -1);
  const size = Math.sqrt(gap.reduce((sum, row) => sum + dot(row, row), 0));
  if (size < NEAR) return binomialSeries(gap, size);

  const { values, vectors } = symmetricEigen(matrix);
  const result = zeros(matrix.length);
  for (const [k, vector] of vectors.entries()) {
    if (values[k]! < SINGULAR) continue;
    const scale = 1 / Math.sqrt(values[k]!);
    for (let i = 0; i < vector.length; i++) addScaled(result[i]!, vector, scale * vector[i]!);
  }
  return result;
}

/** Cyclic Jacobi rotations, which need only a few sweeps when the matrix is close to diagonal. */
export function symmetricEigen(matrix: Matrix): { values: number[]; vectors: Matrix } {
  const a = matrix.map((row) => row.slice());
  const vectors = zeros(a.length);
  for (const [i, vector] of vectors.entries()) vector[i] = 1;
  for (let sweep = 0, rotated = true; rotated && sweep < MAX_SWEEPS; sweep++) {
    rotated = false;
    for (let p = 0; p < a.length; p++) {
      for (let q = p + 1; q < a.length; q++) {
        if (Math.abs(a[p]![q]!) < NEGLIGIBLE) continue;
        eliminate(a, vectors, p, q);
        rotated = true;
      }
    }
  }
  return { values: a.map((row, i) => row[i]!), vectors };
}

function eliminate(a: Matrix, vectors: Matrix, p: number, q: number): void {
  const rowP = a[p]!;
  const rowQ = a[q]!;
  const theta = (rowQ[q]! - rowP[p]!) / (2 * rowP[q]!);
  const tangent = (theta < 0 ? -1 : 1) / (Math.abs(theta) + Math.sqrt(theta * theta + 1));
  const cosine = 1 / Math.sqrt(tangent * tangent + 1);
  const first = rowP[p]! - tangent * rowP[q]!;
  const second = rowQ[q]! + tangent * rowP[q]!;
  rotate(rowP, rowQ, cosine, tangent * cosine);
  rotate(vectors[p]!, vectors[q]!, cosine, tangent * cosine);
  rowP[p] = first;
  rowQ[q] = second;
  rowP[q] = 0;
  rowQ[p] = 0;
  for (let i = 0; i < a.length; i++) {
    a[i]![p] = rowP[i]!;
    a[i]![q] = rowQ[i]!;
  }
}

function rotate(x: Float64Array, y: Float64Array, cosine: number, sine: number): void {
  for (let i = 0; i < x.length; i++) {
    const held = x[i]!;
    x[i] = cosine * held - sine * y[i]!;
    y[i] = sine * held + cosine * y[i]!;
  }
}
