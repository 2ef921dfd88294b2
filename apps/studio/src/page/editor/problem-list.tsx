import { Link } from "wouter";
import { focusOn, useForm } from "../form/context.ts";
import { placeName } from "../form/words.ts";
import { stepLink } from "../links.ts";
import { Note } from "../ui/parts.tsx";
import { plural } from "../ui/text.ts";
import { stepOf } from "./steps.ts";

const SHOWN_PROBLEMS = 6;

/** All that keeps the study from running, each with a way to its place. */
export function ProblemList() {
  const { file: study, problems: own, questionnaire, reveal } = useForm();
  const problems = [...own, ...(questionnaire?.problems ?? [])];
  if (problems.length === 0) return null;
  return (
    <Note tone="caution" title={`${plural(problems.length, "thing")} to mend before this can run`}>
      <ul>
        {problems.slice(0, SHOWN_PROBLEMS).map(({ path, line, message }) => (
          <li key={`${path} ${message}`}>
            <Link
              href={stepLink(study, stepOf(path))}
              onClick={() => {
                reveal([...path]);
                focusOn(path);
              }}
            >
              {placeName(path) || "The file"}
              {line && stepOf(path) === "file" && `, line ${line}`}
            </Link>
            <p>{message}</p>
          </li>
        ))}
      </ul>
    </Note>
  );
}
