import type { RunEntry } from "../server/listing.ts";
import { address } from "./api.ts";

export const stepLink = (study: string, step: string, more: Record<string, string> = {}): string =>
  address(`/study/${step}`, { study, ...more });

/** A run opens within its study, if that file is still beside it. */
export const runLink = ({ id, study }: RunEntry): string =>
  study ? stepLink(study, "results", { run: id }) : address("/run", { run: id });
