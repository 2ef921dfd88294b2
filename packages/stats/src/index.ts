export * from "./distributions.ts";
export * from "./interval.ts";
