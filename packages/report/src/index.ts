export * from "./document.ts";
export * from "./estimates.ts";
export * from "./format.ts";
export { reportBodyHtml, toHtml } from "./html/page.ts";
export { reportStyles } from "./html/styles.ts";
export * from "./markdown.ts";
export * from "./terminal.ts";
