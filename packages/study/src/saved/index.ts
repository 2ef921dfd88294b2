export * from "./archive.ts";
export { type Chat, type ChatOptions, openChat } from "./chat.ts";
export * from "./extend.ts";
export * from "./fork.ts";
export * from "./list.ts";
export { type Verification, verifyArchive } from "./verify.ts";
