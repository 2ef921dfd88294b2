import { Link } from "wouter";
import type { Problem } from "../../server/check.ts";
import { stepLink } from "../links.ts";
import { plural } from "../ui/text.ts";
import { type Step, stepOf } from "./steps.ts";
import { useJob } from "./use-job.ts";

interface StepNavProps {
  study: string;
  labels: Partial<Record<Step, string>>;
  current: Step;
  problems: Problem[];
}

/** The steps, with a mark on each that has a problem, and on Run while money may be being spent. */
export function StepNav({ study, labels, current, problems }: StepNavProps) {
  const live = useJob(study).data?.live;
  return (
    <nav className="steps" aria-label="Steps">
      {Object.entries(labels).map(([step, label]) => {
        const faults = problems.filter(({ path }) => stepOf(path) === step).length;
        return (
          <Link key={step} href={stepLink(study, step)} aria-current={step === current ? "page" : undefined}>
            {label}
            {faults > 0 && <span className="mark bad" role="img" aria-label={plural(faults, "problem")} />}
            {live && step === "run" && <span className="mark good" role="img" aria-label="under way" />}
          </Link>
        );
      })}
    </nav>
  );
}
