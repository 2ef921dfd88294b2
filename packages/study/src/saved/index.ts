export * from "./extend.ts";
export * from "./fork.ts";
export * from "./list.ts";
