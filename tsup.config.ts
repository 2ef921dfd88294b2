import type { Options } from "tsup";

/** tsup finds this file from every package; one that needs more spreads it into its own. */
const config: Options = {
  entry: ["src/index.ts"],
  format: "esm",
  target: "node20",
  dts: true,
  clean: true,
  // The root tsconfig maps sibling packages to their source, which tsup would then inline.
  tsconfig: "../../tsconfig.base.json",
};

export default config;
