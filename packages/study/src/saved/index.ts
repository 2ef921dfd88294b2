export * from "./archive.ts";
export * from "./calls-behind.ts";
export { type Chat, type ChatOptions, openChat } from "./chat.ts";
export { type CompareOptions, compareRuns, type RunComparison } from "./compare.ts";
export * from "./extend.ts";
export * from "./fork.ts";
export * from "./list.ts";
export * from "./panel-of.ts";
export { type Verification, verifyArchive } from "./verify.ts";
