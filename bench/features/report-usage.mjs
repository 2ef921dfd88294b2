// Loaded before a measured command. It tells the harness what the process has used: at its end, and on a signal.
import { writeSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

const report = () => writeSync(2, `usage ${JSON.stringify(process.resourceUsage())}\n`);

if (isMainThread) process.on("exit", report).on("SIGUSR2", report);
