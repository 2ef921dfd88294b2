export * from "./response.ts";
export * from "./trust/index.ts";
