import { isInputError, type Panel } from "@sondage/core";
import type { CatalogOptions, PlannedCall } from "@sondage/llm";
import { type Composition, panelComposition } from "@sondage/panels";
import type { PanelPlan } from "../panel.ts";
import { forecastStudy } from "../run/forecast.ts";
import { resolveStudy } from "../run/resolve.ts";
import { FileError, type LocatedProblem } from "./document.ts";
import { readStudy, type Study, type StudyOptions } from "./study.ts";

const PREVIEWED_CALLS = 12;
/** A preview stops looking after this many calls, so that it stays quick in a large study. */
const SEARCHED_CALLS = 30_000;

export interface Inspection {
  problems: LocatedProblem[];
  /** The file that the problems' paths and lines are in, where that is one that the study names. */
  file?: string;
  /** Absent where there is a problem, the study has no panel, or a model has yet to write it. */
  panel?: Panel & { composition: Composition };
}

/** All that would refuse a run of this file, as data; or else who would answer it. */
export async function inspectStudy(path: string, options: StudyOptions = {}): Promise<Inspection> {
  try {
    const { plan } = await resolveStudy(await readStudy(path, options));
    const drawn = (plan as { panel?: PanelPlan }).panel?.drawn;
    return { problems: [], ...(drawn && { panel: { ...drawn, composition: panelComposition(drawn) } }) };
  } catch (error) {
    if (!isInputError(error)) throw error;
    if (!(error instanceof FileError)) return { problems: [{ path: [], message: error.message }] };
    return { problems: error.problems, ...(error.file !== path && { file: error.file }) };
  }
}

function concerns({ key, request }: PlannedCall, { id, words }: Subject): boolean {
  if (id !== undefined) return key.some((part) => part === id || String(part).startsWith(`${id}.`));
  return words === undefined || (request.kind === "chat" && request.messages.at(-1)!.content.includes(words));
}

/** Picks out calls by the id of an item, or by words in their last message. */
export interface Subject {
  id?: string;
  words?: string;
}

/** The first few requests that a study would send about a subject. It sends nothing. */
export async function previewCalls(
  study: Study,
  subject: Subject,
  options: CatalogOptions = {},
): Promise<PlannedCall[]> {
  // A stopped rehearsal would still list every answer that it did not reach. Throwing ends it at once.
  const enough = new Error("The preview has its calls.");
  const calls: PlannedCall[] = [];
  let seen = 0;
  function onCall(call: PlannedCall): void {
    if (calls.length < PREVIEWED_CALLS && concerns(call, subject)) calls.push(call);
    if (calls.length === PREVIEWED_CALLS || ++seen >= SEARCHED_CALLS) throw enough;
  }
  await forecastStudy(study, { ...options, onCall }).catch((error) => {
    if (error !== enough) throw error;
  });
  return calls;
}
