import { cpSync } from "node:fs";
import type { Options } from "tsup";

const outDir = "../../bundle";

/** The command with all its dependencies but SQLite's binary, for installing from git or from one tarball. */
const config: Options = {
  entry: { index: "src/index.ts", "parquet-worker": "../../packages/tables/dist/parquet-worker.js" },
  outDir,
  format: "esm",
  target: "node20",
  tsconfig: "../../tsconfig.base.json",
  clean: true,
  silent: true,
  noExternal: [/^(?!libsql$)/],
  external: ["libsql"],
  // Bundled CommonJS libraries still call require for Node's own modules.
  banner: {
    js: 'import { createRequire as __require_ } from "node:module"; const require = __require_(import.meta.url);',
  },
  onSuccess: async () => cpSync("../studio/dist/page", `${outDir}/page`, { recursive: true }),
};

export default config;
