export * from "./text/readability.ts";
export * from "./text/sentences.ts";
export * from "./text/stop-words.ts";
export * from "./text/words.ts";
