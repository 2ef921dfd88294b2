import { useEffect, useMemo, useState } from "react";
import type { Check } from "../../server/check.ts";
import type { StudyNames } from "../../server/study-files.ts";
import { address, useApi } from "../api.ts";
import type { Sheet } from "../form/context.ts";
import { Draft } from "../form/draft.ts";
import { History } from "./history.ts";
import { type OpenFile, useOpenFile } from "./open-file.ts";

export interface OpenStudy {
  names: StudyNames;
  /** The study file, and its questionnaire's once that has loaded. */
  files: OpenFile[];
  history: History;
  /** Absent until the file has loaded. */
  sheet?: Sheet;
  questionnaire?: Sheet;
  check?: Check;
  checkError?: Error;
  /** An edit has yet to be saved and checked. */
  pending: boolean;
}

/** The name in the workspace of a YAML or JSON file that a study keeps its questionnaire in. */
function questionnaireOf(study: string, draft: Draft | undefined): string | undefined {
  const named = draft?.get(["instrument"]);
  if (typeof named !== "string" || !/\.(ya?ml|json)$/i.test(named)) return undefined;
  if (/^([a-z]:)?[/\\]/i.test(named)) return named;
  const parts = study.split("/").slice(0, -1);
  for (const part of named.split("/")) {
    if (part === ".." && (parts.at(-1) ?? "..") !== "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

const draftOf = (name: string, text: string, under?: string): Draft => new Draft(text, /\.json$/i.test(name), under);

function useSheet(file: OpenFile | undefined, history: History, under?: string): Omit<Sheet, "problems"> | undefined {
  const text = file?.state.text;
  return useMemo(() => {
    if (!file || text === undefined) return undefined;
    return {
      file: file.name,
      draft: draftOf(file.name, text, under),
      write: (edited) => history.write(file, edited),
      latest: () => draftOf(file.name, file.state.text!, under),
    };
  }, [file, text, history, under]);
}

/**
 * A study's files, open for editing, and what the server finds in the version that was saved last. While a run is
 * only being `read`, the check waits for an edit, since drawing a large panel would hold up the report.
 */
export function useStudy(study: string, read: boolean): OpenStudy {
  const [history] = useState(() => new History());
  const own = useOpenFile(study)!;
  const sheet = useSheet(own, history);
  const names = { study, questionnaire: questionnaireOf(study, sheet?.draft) };
  const other = useOpenFile(names.questionnaire);
  const questionnaire = useSheet(other, history, "instrument");
  const files = questionnaire ? [own, other!] : [own];

  const version = files.map(({ state }) => state.version).join("");
  const unsaved = files.some(({ state }) => state.unsaved);
  const loaded = sheet && (!other || questionnaire || other.state.error);
  const wanted = !read || history.past.length + history.future.length > 0;
  const checked = useApi<Check>(loaded && wanted ? address("/study/check", { ...names, version }) : null, {
    revalidateOnFocus: true,
  });
  const check = checked.data;
  const differs = check?.version !== version;
  // The check has read another text than the one on screen, so some other program has written.
  const behind = check !== undefined && differs && !unsaved && !checked.isValidating;
  useEffect(() => {
    if (behind) for (const file of [own, other]) file?.refresh();
  }, [behind, own, other]);

  const problems = check?.problems ?? [];
  return {
    ...{ names, files, history, check },
    sheet: sheet && { ...sheet, problems: problems.filter(({ apart }) => !apart) },
    questionnaire: questionnaire && { ...questionnaire, problems: problems.filter(({ apart }) => apart) },
    checkError: checked.error,
    pending: unsaved || differs,
  };
}
