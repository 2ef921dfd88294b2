import { useSearchParams } from "wouter";
import { address, useApi } from "../api.ts";
import { Failure, ReportHtml, Waiting } from "../ui/parts.tsx";
import { PageHead, Shell } from "../ui/shell.tsx";
import { Results } from "./results.tsx";

/** A run that has no study file beside it. */
export function RunPage() {
  const run = useSearchParams()[0].get("run") ?? "";
  return (
    <Shell title={run}>
      <div className="page wide">
        <Results key={run} run={run} />
      </div>
    </Shell>
  );
}

export function ComparePage() {
  const run = useSearchParams()[0].getAll("run");
  const { data, error } = useApi<{ html: string }>(address("/results/comparison", { run }));
  return (
    <Shell title="Comparison">
      <div className="page">
        <PageHead title="Comparison of runs" lead={run.join(" · ")} />
        {error ? <Failure error={error} /> : data ? <ReportHtml html={data.html} /> : <Waiting>Comparing…</Waiting>}
      </div>
    </Shell>
  );
}
