import type { ChatRequest } from "@sondage/core";
import type { Job } from "../wire/transport.ts";

export type ChatJob = Job & { request: ChatRequest };

/** A batch as its provider describes it. */
export interface Remote {
  id: string;
  status: string;
  ended: boolean;
  finished: number;
  /** Why the whole batch failed. */
  error?: string;
  /** Where its results are. */
  files: string[];
}

/** One call's result: the status and body that it would have had live. An expired or cancelled one has neither. */
export interface ResultLine {
  id: string;
  response?: { status: number; body: unknown };
}

/** What is known of a batch whose creation was never confirmed. */
export interface Clues {
  file_id?: string;
  calls: number;
  submitted_at: string;
}

export interface BatchApi {
  /** The size of a job's entry in a batch. */
  bytes(job: ChatJob): number;
  /** Readies a batch. Nothing is billed until `create` is called. */
  stage(jobs: ChatJob[]): Promise<{ file_id?: string; create(): Promise<Remote> }>;
  /** The batches that may be the one described. Only a `file_id` makes a match certain. */
  candidates(clues: Clues): AsyncIterable<Remote>;
  retrieve(id: string): Promise<Remote>;
  cancel(id: string): Promise<Remote>;
  results(batch: Remote): AsyncIterable<ResultLine>;
}

/** Streams a download, so that the size of a batch's results does not matter. Only a line feed ends a line. */
export async function* jsonLines<Line>(response: Response): AsyncGenerator<Line> {
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let done = false; !done; ) {
    const chunk = await reader.read();
    done = chunk.done;
    const lines = (rest + (chunk.value ?? "\n")).split("\n");
    rest = lines.pop()!;
    for (const line of lines) if (line.trim()) yield JSON.parse(line);
  }
}
