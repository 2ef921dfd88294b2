import type { SWRResponse } from "swr";
import type { JobView } from "../../server/jobs.ts";
import { address, useApi } from "../api.ts";

const POLL_MS = 300;

/** The study's latest run, followed for as long as it is live. `null` if it has had none since the studio started. */
export function useJob(study: string): SWRResponse<JobView | null, Error> {
  return useApi<JobView | null>(address("/run", { study }), {
    refreshInterval: (latest) => (latest?.live ? POLL_MS : 0),
    // Several parts of a page follow the same run.
    dedupingInterval: POLL_MS,
    revalidateOnFocus: true,
    shouldRetryOnError: true,
  });
}
