export type { QueueAddress } from "./redis.ts";
export { queueTransport } from "./transport.ts";
export { type QueueWorker, startWorker, type WorkerEvent, type WorkerOptions } from "./worker.ts";
