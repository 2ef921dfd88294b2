import base from "../../tsup.config.ts";

// The stdlib distributions are some 240 small packages. Bundled, they load in a tenth of the time and install as one.
export default { ...base, platform: "browser" };
