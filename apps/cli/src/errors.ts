import { isInputError } from "@sondage/core";
import { printable } from "@sondage/report";

/** The user's and the system's errors are a message. Only a fault of our own keeps its stack, for the bug report. */
export function explain(error: unknown): string {
  if (isInputError(error) || (error instanceof Error && "syscall" in error))
    return `Error: ${printable(error.message)}`;
  const detail = error instanceof Error ? error.stack : error;
  return `Sondage met a fault of its own. Any reply that was paid for is saved. Please report this:\n${detail}`;
}
