import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const packages = fileURLToPath(new URL("packages", import.meta.url));

/** Suites that need more than Node or take minutes, by file name: `NAME.SUITE.test.ts`. */
const suites = ["reference", "browser", "redis", "office", "model", "simulation", "install"];

const suite = (name: string, include: string, exclude: string[] = []) => ({
  extends: true as const,
  test: { name, include: [`{packages,apps,test}/**/${include}`], exclude: ["**/node_modules/**", ...exclude] },
});

export default defineConfig({
  resolve: {
    alias: [
      { find: "@sondage/llm/testing", replacement: `${packages}/llm/src/testing/index.ts` },
      { find: /^@sondage\/([\w-]+)$/, replacement: `${packages}/$1/src/index.ts` },
    ],
  },
  test: {
    maxWorkers: "100%",
    testTimeout: 240_000,
    hookTimeout: 120_000,
    setupFiles: [fileURLToPath(new URL("test/setup.ts", import.meta.url))],
    projects: [
      suite("unit", "*.test.ts", [`**/*.{${suites}}.test.ts`]),
      ...suites.map((name) => suite(name, `*.${name}.test.ts`)),
    ],
  },
});
