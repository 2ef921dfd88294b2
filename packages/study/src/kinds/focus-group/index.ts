import type { Review, ReviewOptions } from "./review.ts";

export type { Review, ReviewOptions };

/** Analyses a transcript file, or a saved run's discussions, with no model call. */
export async function reviewTranscript(options: ReviewOptions): Promise<Review> {
  return (await import("./review.ts")).review(options);
}
