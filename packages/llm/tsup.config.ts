import base from "../../tsup.config.ts";

export default { ...base, entry: ["src/index.ts", "src/testing/index.ts"] };
