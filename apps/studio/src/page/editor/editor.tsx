import { ArrowRight, Check as Tick, Undo2 } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { Link } from "wouter";
import type { Check } from "../../server/routes/study.ts";
import { address, useApi } from "../api.ts";
import { FormContext } from "../form/context.ts";
import { Draft, type Path } from "../form/draft.ts";
import { linked, type Schema } from "../form/schema.ts";
import { stepLink } from "../links.ts";
import { Fallback } from "../ui/fallback.tsx";
import { Failure, IconButton, Note, plural } from "../ui/parts.tsx";
import { Shell } from "../ui/shell.tsx";
import { DesignStep } from "./design-step.tsx";
import { FileStep } from "./file-step.tsx";
import { PanelStep } from "./panel-step.tsx";
import { ResultsStep } from "./results-step.tsx";
import { RunStep } from "./run-step.tsx";
import { designOf, type Step, stepOf } from "./steps.ts";
import { type FileState, type OpenFile, useStudyFile } from "./use-study-file.ts";

export interface StepProps {
  kind: string;
  schema: Schema;
  /** The saved version, once it is known to have no problem. Previews and runs wait for it. */
  sound: string | undefined;
  /** An edit has yet to be saved and checked. */
  pending: boolean;
  check: Check | undefined;
  attended: Path;
  /** A link to the step that follows. */
  next: ReactNode;
}

const VIEWS: Record<Exclude<Step, "file">, (props: StepProps) => ReactNode> = {
  design: DesignStep,
  panel: PanelStep,
  run: RunStep,
  results: ResultsStep,
};

function SaveTrouble({ state: { error, text }, file }: { state: FileState; file: OpenFile }) {
  if (error?.status !== 409)
    return (
      error && (
        <Note tone="bad" title={text && "Your edits cannot be saved"}>
          {error.message}
        </Note>
      )
    );
  return (
    <Note tone="bad" title="This file was changed somewhere else">
      Your latest edits are not saved yet. Which version should stay?
      <div className="inline">
        <button type="button" className="button" onClick={file.overwrite}>
          Keep mine
        </button>
        <button type="button" className="button" onClick={file.load}>
          Take the other
        </button>
      </div>
    </Note>
  );
}

export function Editor({ study, step }: { study: string; step: string }) {
  const [state, file] = useStudyFile(study);
  const { text, version, unsaved } = state;
  const draft = useMemo(() => new Draft(text ?? "", /\.json$/i.test(study)), [text, study]);
  const kind = String(draft.get(["kind"]) ?? "survey");
  const described = useApi<{ schema: Schema }>(text === undefined ? null : address("/study/kind", { kind }));
  const schema = useMemo(() => described.data && linked(described.data.schema), [described.data]);
  const checked = useApi<Check>(version ? address("/study/check", { study, version }) : null, {
    revalidateOnFocus: true,
  });
  const [attended, attend] = useState<Path>([]);
  const [revealed, reveal] = useState<Path>([]);

  const check = checked.data;
  // They are needed most while logic is half written, when the check gives no panel.
  const [attributes, setAttributes] = useState<string[]>([]);
  if (check?.panel && check.panel.attributes !== attributes) setAttributes(check.panel.attributes);
  const problems = check?.problems ?? [];
  const textOnly = draft.broken || described.error !== undefined;
  const names: Partial<Record<Step, string>> = {
    design: designOf(kind).name,
    ...(schema?.properties?.panel && { panel: "Panel" }),
    run: "Run",
    results: "Results",
    file: "File",
  };
  const current = (!textOnly && step in names ? step : "file") as Step;
  const View = current === "file" ? undefined : VIEWS[current];
  const sound = check && problems.length === 0 ? check.version : undefined;
  const pending = unsaved || check?.version !== version;
  const ready = text !== undefined && (schema || textOnly);

  const following = Object.keys(names)[Object.keys(names).indexOf(current) + 1] as Step;
  const next = (
    <Link className="button next" href={stepLink(study, following)}>
      Next: {names[following]} <ArrowRight />
    </Link>
  );
  const steps = (
    <nav className="steps" aria-label="Steps">
      {Object.entries(names).map(([name, label]) => {
        const faults = problems.filter(({ path }) => stepOf(path) === name).length;
        return (
          <Link key={name} href={stepLink(study, name)} aria-current={name === current ? "page" : undefined}>
            {label}
            {faults > 0 && <span className="fault" role="img" aria-label={plural(faults, "problem")} />}
          </Link>
        );
      })}
    </nav>
  );
  const status = (
    <>
      <span className="saved">
        {state.error ? (
          "Not saved"
        ) : unsaved ? (
          "Saving…"
        ) : (
          <>
            <Tick /> Saved
          </>
        )}
      </span>
      <IconButton icon={Undo2} label="Undo" aria-disabled={state.history.length === 0} onClick={file.undo} />
    </>
  );
  return (
    <Shell title={draft.typed(["title"]) || study} steps={ready && steps} status={ready && status}>
      <FormContext value={{ study, draft, write: file.write, problems, attributes, attend, revealed, reveal }}>
        <div className="page wide">
          <SaveTrouble state={state} file={file} />
          {!state.error && <Failure error={checked.error} />}
          {ready && (
            <Fallback key={current} instead={<FileStep />}>
              {View ? <View schema={schema!} {...{ kind, sound, pending, check, attended, next }} /> : <FileStep />}
            </Fallback>
          )}
        </div>
      </FormContext>
    </Shell>
  );
}
