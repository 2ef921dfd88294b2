import { InputError, suggest } from "@sondage/core";
import { benchmarkedSurvey } from "./benchmarked-survey.ts";
import { conjoint, maxDiff } from "./conjoint.ts";
import { focusGroup } from "./focus-group.ts";
import { highStreet } from "./high-street.ts";
import { materials } from "./materials.ts";
import { survey } from "./survey.ts";
import type { Template } from "./template.ts";

/** What `init` can write. */
export const templates = new Map<string, Template>([
  ["survey", survey],
  ["benchmark", benchmarkedSurvey],
  ["conjoint", conjoint],
  ["maxdiff", maxDiff],
  ["materials", materials],
  ["focus-group", focusGroup],
]);

/** What `demo` runs for each kind of study. */
export const demos = new Map<string, Template>([
  // One line for each kind.
  ["survey", benchmarkedSurvey],
  ["conjoint", conjoint],
  ["maxdiff", maxDiff],
  ["materials", highStreet],
  ["focus-group", focusGroup],
]);

export function templateNamed(name: string, among = templates): Template {
  const template = among.get(name);
  if (!template) throw new InputError(`There is no bundled study "${name}". ${suggest(name, among.keys())}`);
  return template;
}
