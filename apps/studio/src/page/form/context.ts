import { createContext, useContext } from "react";
import { flushSync } from "react-dom";
import type { Problem } from "../../server/check.ts";
import type { Draft, Path } from "./draft.ts";
import type { Schema } from "./schema.ts";

/** One file that forms edit. */
export interface Sheet {
  /** Its name in the workspace. */
  file: string;
  draft: Draft;
  /** Takes the text that one of the draft's edits gave. */
  write(text: string): void;
  /** The draft as it is by now, for an edit that had to wait for something. */
  latest(): Draft;
  problems: Problem[];
}

export interface Form extends Sheet {
  /** Where the study keeps it in a file of its own. */
  questionnaire?: Sheet;
  /** The panel's attributes, to offer in logic and subgroups. */
  attributes: string[];
  /** Says which value is being worked on, so that the preview can follow. */
  attend(path: Path): void;
  /** The place that the user last asked to be taken to. Lists unfold to show it. */
  revealed: Path;
  reveal(path: Path): void;
}

export interface FieldProps {
  schema: Schema;
  path: Path;
  /** The control's accessible name. */
  label: string;
  /** It may be left out of the file. */
  optional?: boolean;
}

export const FormContext = createContext<Form | null>(null);

export const useForm = (): Form => useContext(FormContext)!;

export const idOf = (path: Path): string => `field-${path.map(encodeURIComponent).join("/")}`;

export const isUnder = (path: Path, top: Path): boolean =>
  top.every((step, index) => String(path[index]) === String(step));

export const problemsUnder = (problems: Problem[], path: Path): Problem[] =>
  problems.filter((problem) => isUnder(problem.path, path));

/** Runs once this event's edits have been drawn, and before the next key is read. */
export function whenDrawn(work: () => void): void {
  queueMicrotask(() => {
    flushSync(() => {});
    work();
  });
}

/** Moves the keyboard into a value's first control. */
export function focusOn(path: Path): void {
  whenDrawn(() => {
    const place = document.getElementById(idOf(path));
    const controls = ["textarea.prose", "input:not([hidden]), textarea", "select, button"];
    (controls.map((kind) => place?.querySelector<HTMLElement>(kind)).find(Boolean) ?? place)?.focus();
  });
}
