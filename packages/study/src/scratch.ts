import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Lends a temporary folder. It lies within a private one, so that a copy of it has ordinary permissions. */
export async function inScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const root = await mkdtemp(join(tmpdir(), "sondage-"));
  try {
    await mkdir(join(root, "work"));
    return await use(join(root, "work"));
  } finally {
    await rm(root, { recursive: true });
  }
}
