export { demoReply } from "../demo/demo.ts";
export type { ServerBatch } from "./batches.ts";
export type { RateLimit } from "./limits.ts";
export { demoRunner, type ScriptedCall, scriptedRunner, type TestRunner, type TestRunnerOptions } from "./runners.ts";
export type { ServerReply, ServerRequest, ServerScript } from "./script.ts";
export { type ServerOptions, type ServerStats, startServer, type TestServer } from "./server.ts";
