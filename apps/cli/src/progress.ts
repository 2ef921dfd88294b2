import type { Progress } from "@sondage/llm";
import { formatCost, formatCount } from "@sondage/report";

const BAR_WIDTH = 20;
/** A log file gets a line now and then, where a terminal gets one line that is redrawn. */
const LOG_EVERY_MS = 10_000;
const CLEAR_LINE = "\r\u001b[K";

export interface ProgressBar {
  update(progress: Progress): void;
  /** Makes room for other output. The next update draws the bar again. */
  clear(): void;
}

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function describe({ done, replayed, failed, cost_usd }: Progress, total: number, elapsedMs: number): string {
  const answered = done + replayed;
  const left = Math.max(0, total - answered - failed);
  const filled = Math.round((1 - left / Math.max(1, total)) * BAR_WIDTH);
  return [
    `${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ${formatCount(answered)}/${formatCount(Math.max(total, answered))} done`,
    `${formatCount(failed)} failed`,
    cost_usd === null ? "cost unknown" : formatCost(cost_usd),
    ...(done > 0 && left > 0 ? [`${duration((elapsedMs / 1000 / done) * left)} left`] : []),
  ].join(" · ");
}

/** Shows calls done and failed, the cost so far and the time left, on standard error. */
export function progressBar(planned: number): ProgressBar {
  const { stderr } = process;
  const start = Date.now();
  let logged = start;
  return {
    update(progress) {
      const text = describe(progress, planned + progress.asked_again, Date.now() - start);
      if (stderr.isTTY) {
        stderr.write(CLEAR_LINE + text.slice(0, stderr.columns ? stderr.columns - 1 : undefined));
      } else if (Date.now() - logged >= LOG_EVERY_MS) {
        logged = Date.now();
        stderr.write(`${text}\n`);
      }
    },
    clear() {
      if (stderr.isTTY) stderr.write(CLEAR_LINE);
    },
  };
}
