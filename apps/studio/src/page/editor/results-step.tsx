import { RefreshCw } from "lucide-react";
import { Link, useLocation, useSearchParams } from "wouter";
import type { JobView } from "../../server/jobs.ts";
import type { Overview } from "../../server/routes/workspace.ts";
import { address, send, useAction, useApi } from "../api.ts";
import { Group } from "../form/group.tsx";
import { runName } from "../home/runs.tsx";
import { stepLink } from "../links.ts";
import { Results } from "../results/results.tsx";
import { Failure, Note } from "../ui/parts.tsx";
import { PageHead } from "../ui/shell.tsx";
import { type StepProps, stepOf } from "./steps.ts";
import { useJob } from "./use-job.ts";

/** The keys that change only the analysis: human figures to compare with or correct by, and subgroups. */
function AnalysisForm({ names, schema, sound, pending, onUpdate }: StepProps & { onUpdate?: (job: JobView) => void }) {
  const { busy, error, act } = useAction();
  const update = () => act(async () => onUpdate?.(await send<JobView>(address("/run/reanalyse", { ...names }))));
  return (
    <div className="narrow">
      <p className="lead">
        Upload what people said, to see how far the personas are from them or to correct the estimates. A benchmark
        costs nothing. A pilot needs its people’s personas to be asked, from{" "}
        <Link href={stepLink(names.study, "run")}>Run</Link>.
      </p>
      <Group
        schema={schema}
        path={[]}
        label="the analysis"
        usual={["benchmark", "correct", "by"]}
        only={(key) => stepOf([key]) === "results"}
      />
      <Failure error={error} />
      {onUpdate && (
        <button type="button" className="button primary" disabled={!sound || pending || busy} onClick={update}>
          <RefreshCw /> {busy ? "Updating…" : sound ? "Update the results" : "Mend the study to update the results"}
        </button>
      )}
    </div>
  );
}

export function ResultsStep(props: StepProps) {
  const { study } = props.names;
  const { data: job, error: lost, mutate } = useJob(study);
  // Listed anew once a run has ended, so that an earlier run never stands in for it.
  const listing = job === undefined ? null : address("/workspace", { after: job?.live ? undefined : job?.id });
  const { data, error = lost, isValidating } = useApi<Overview>(listing, { keepPreviousData: false });
  const [query] = useSearchParams();
  const [, navigate] = useLocation();
  const runs = (data?.runs ?? [])
    .filter((run) => run.study === study && run.ended_at)
    .sort((a, b) => b.ended_at!.localeCompare(a.ended_at!));
  const run = runs.find(({ id }) => id === query.get("run")) ?? runs[0];
  const analysable = Object.keys(props.schema.properties!).some((key) => stepOf([key]) === "results");
  const show = (id: string) => navigate(stepLink(study, "results", { run: id }));
  function updated(ended: JobView): void {
    void mutate(ended, { revalidate: false });
    show(ended.run);
  }

  if (error || (!run && (!data || isValidating))) return <Failure error={error} />;
  if (!run) {
    return (
      <div className="reading">
        <PageHead title="Results" />
        {job?.live ? (
          <Note title="The study is running">Its results will be here as soon as it ends.</Note>
        ) : (
          <Note title="There are no results yet">
            <Link href={stepLink(study, "run")}>Run the study</Link> to see its report, its answers and its downloads
            here.
          </Note>
        )}
        {analysable && <AnalysisForm {...props} />}
      </div>
    );
  }
  return (
    <Results
      key={run.id}
      run={run.id}
      stamp={run.ended_at!}
      people={analysable && <AnalysisForm {...props} onUpdate={updated} />}
    >
      {runs.length > 1 && (
        <div className="inline">
          <select aria-label="Run" value={run.id} onChange={({ target }) => show(target.value)}>
            {runs.map((each) => (
              <option key={each.id} value={each.id}>
                {runName(each)}
              </option>
            ))}
          </select>
          <Link className="button" href={address("/compare", { run: runs.map(({ id }) => id).reverse() })}>
            Compare
          </Link>
        </div>
      )}
    </Results>
  );
}
