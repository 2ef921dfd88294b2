import { createContext, useContext } from "react";
import type { Problem } from "../../server/routes/study.ts";
import type { Draft, Path } from "./draft.ts";
import type { Schema } from "./schema.ts";

export interface Form {
  /** The study file's name in the workspace. */
  study: string;
  draft: Draft;
  /** Takes the text that one of the draft's edits gave. */
  write(text: string): void;
  problems: Problem[];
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

/** Moves the keyboard into a value's first control, once the edit that made it has been drawn. */
export function focusOn(path: Path): void {
  requestAnimationFrame(() => {
    const place = document.getElementById(idOf(path));
    const controls = ["textarea.prose", "input:not([hidden]), textarea", "select, button"];
    (controls.map((kind) => place?.querySelector<HTMLElement>(kind)).find(Boolean) ?? place)?.focus();
  });
}
