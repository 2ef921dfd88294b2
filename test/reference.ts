import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe } from "vitest";

const folder = fileURLToPath(new URL("../../shared/data", import.meta.url));
const present = existsSync(folder);
if (!present) console.warn(`Skipping the reference suite: there is no data folder at ${folder}.`);

/** A `describe` for tests on the public reference data, which is kept outside the repository. */
export const describeReference = (name, body) => (present ? describe(name, body) : describe.skip(name, () => {}));

export const referencePath = (name) => join(folder, name);

export const referenceJson = (name) => JSON.parse(readFileSync(referencePath(name), "utf8"));
