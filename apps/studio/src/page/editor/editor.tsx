import { ArrowRight } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { Link, useSearchParams } from "wouter";
import { address, useApi } from "../api.ts";
import { FormContext } from "../form/context.ts";
import type { Path } from "../form/draft.ts";
import { linked, type Schema } from "../form/schema.ts";
import { stepLink } from "../links.ts";
import { Fallback } from "../ui/fallback.tsx";
import { Failure } from "../ui/parts.tsx";
import { Shell } from "../ui/shell.tsx";
import { DesignStep } from "./design-step.tsx";
import { FileStep } from "./file-step.tsx";
import { PanelStep } from "./panel-step.tsx";
import { ResultsStep } from "./results-step.tsx";
import { RunStep } from "./run-step.tsx";
import { SaveStatus, SaveTrouble } from "./saving.tsx";
import { StepNav } from "./step-nav.tsx";
import { designOf, type Step, type StepProps } from "./steps.ts";
import { useStudy } from "./use-study.ts";

const VIEWS: Record<Step, (props: StepProps) => ReactNode> = {
  design: DesignStep,
  panel: PanelStep,
  run: RunStep,
  results: ResultsStep,
  file: FileStep,
};

export function Editor({ study, step }: { study: string; step: string }) {
  const [query] = useSearchParams();
  const read = step === "results" && query.has("run") && query.get("tab") !== "people";
  const { names, files, history, sheet, questionnaire, check, checkError, pending } = useStudy(study, read);
  const kind = String(sheet?.draft.get(["kind"]) ?? "survey");
  const described = useApi<{ schema: Schema }>(sheet ? address("/study/kind", { kind }) : null);
  const schema = useMemo(() => described.data && linked(described.data.schema), [described.data]);
  const [attended, attend] = useState<Path>([]);
  const [revealed, reveal] = useState<Path>([]);
  // They are needed most while logic is half written, when the check gives no panel.
  const [attributes, setAttributes] = useState<string[]>([]);
  if (check?.panel && check.panel.attributes !== attributes) setAttributes(check.panel.attributes);

  const problems = check?.problems ?? [];
  const textOnly = sheet?.draft.broken || described.error !== undefined;
  const ready = sheet && (schema || textOnly);
  const labels: Partial<Record<Step, string>> = {
    design: designOf(kind).name,
    ...(schema?.properties?.panel && { panel: "Panel" }),
    run: "Run",
    results: "Results",
    file: "File",
  };
  const steps = Object.keys(labels) as Step[];
  const current = (!textOnly && steps.find((each) => each === step)) || "file";
  const following = steps[steps.indexOf(current) + 1]!;
  const View = VIEWS[current];
  const props: StepProps = {
    ...{ names, kind, check, pending, attended },
    schema: schema ?? {},
    sound: problems.length === 0 ? check?.version : undefined,
    next: (
      <Link className="button next" href={stepLink(study, following)}>
        Next: {labels[following]} <ArrowRight />
      </Link>
    ),
  };
  return (
    <Shell
      title={sheet?.draft.typed(["title"]) || study}
      steps={ready && <StepNav {...{ study, labels, current, problems }} />}
      status={ready && <SaveStatus files={files} history={history} />}
    >
      <div className="page wide">
        {files.map((file) => (
          <SaveTrouble key={file.name} file={file} history={history} />
        ))}
        {!files[0]!.state.error && <Failure error={checkError} />}
        {ready && (
          <FormContext value={{ ...sheet, questionnaire, attributes, attend, revealed, reveal }}>
            <Fallback key={current} instead={<FileStep {...props} />}>
              <View {...props} />
            </Fallback>
          </FormContext>
        )}
      </div>
    </Shell>
  );
}
