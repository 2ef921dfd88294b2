import base from "../../tsup.config.ts";

export default {
  ...base,
  entry: { index: "src/index.ts", "parquet-worker": "src/parquet/parquet-worker.js" },
  dts: { entry: "src/index.ts" },
};
