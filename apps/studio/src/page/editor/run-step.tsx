import { Play, Square } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { JobView } from "../../server/jobs.ts";
import type { ForecastView } from "../../server/routes/run.ts";
import { address, send, useAction, useApi } from "../api.ts";
import { useForm } from "../form/context.ts";
import { Group } from "../form/group.tsx";
import { stepLink } from "../links.ts";
import { count, Facts, Failure, Note, plural, Waiting } from "../ui/parts.tsx";
import { PageHead } from "../ui/shell.tsx";
import type { StepProps } from "./editor.tsx";
import { ModelField } from "./model-field.tsx";
import { ProblemList } from "./problem-list.tsx";
import { stepOf } from "./steps.ts";

const POLL_MS = 300;
const DOLLARS = /^\$?(\d+([.,]\d{1,2})?|\d*\.\d{4,}|0?\.\d+)$/;

const HEADLINES: Record<JobView["state"], string> = {
  running: "Running",
  stopping: "Stopping, and saving the answers in flight",
  complete: "Finished",
  incomplete: "Stopped",
  refused: "Not started",
};

const isLive = (job?: JobView | null): boolean => job?.state === "running" || job?.state === "stopping";

function Progress({ job, onStop }: { job: JobView; onStop: () => void }) {
  const { study } = useForm();
  if (job.state === "refused")
    return (
      <Note tone="bad" title={HEADLINES.refused}>
        {job.message}
      </Note>
    );
  return (
    <section className="card" aria-label="Progress">
      <div className="section-head">
        <h2 aria-live="polite">{job.headline ?? HEADLINES[job.state]}</h2>
        {isLive(job) ? (
          <button type="button" className="button" onClick={onStop}>
            <Square /> Stop
          </button>
        ) : (
          <Link className="button primary" href={stepLink(study, "results", { run: job.run })}>
            See the results
          </Link>
        )}
      </div>
      <progress value={job.share} aria-label="Calls answered" />
      <Facts facts={job.facts} />
      {job.message && <p>{job.message}</p>}
      <ul className="feed" aria-label="The latest answers">
        {job.recent.map(({ number, label, text }) => (
          <li key={number}>
            <span>{label}</span>
            <span>{text}</span>
          </li>
        ))}
      </ul>
      {isLive(job) && (
        <p className="help">Each reply is saved as it arrives. You can close this tab, and the run goes on.</p>
      )}
    </section>
  );
}

function Launch({
  forecast,
  stale,
  onStart,
}: {
  forecast: ForecastView;
  stale: boolean;
  onStart: (job: JobView) => void;
}) {
  const { study } = useForm();
  const { version, calls, max_calls, replayed, simulated, suggested_cap } = forecast;
  const [typed, setTyped] = useState<string>();
  const { busy, error, act } = useAction();
  const capped = calls > 0 && Boolean(suggested_cap);
  const cap = (typed ?? suggested_cap?.toFixed(2) ?? "").trim();
  const unreadable = capped && !DOLLARS.test(cap);
  const max_cost = capped ? Number(cap.replace("$", "").replace(",", ".")) : suggested_cap || null;
  const start = () =>
    act(async () => onStart(await send(address("/run", { study }), { version, max_calls, max_cost })));
  return (
    <section className="card" aria-label="Forecast" aria-busy={stale}>
      <h2>Forecast</h2>
      <Facts facts={forecast.facts} />
      {simulated && (
        <Note tone="caution">The demo model makes its answers up. The results will be marked as simulated.</Note>
      )}
      {suggested_cap === null && (
        <Note tone="caution" title="This model’s price is not known">
          So spending cannot be capped, and the run stops at {plural(max_calls, "call")} instead. To set a cap, add
          Price under More settings.
        </Note>
      )}
      {forecast.warnings.map((warning) => (
        <Note key={warning} tone="caution">
          {warning}
        </Note>
      ))}
      {capped && (
        <div className="field">
          <div className="field-head">
            <label htmlFor="cap">Spending cap, in dollars</label>
          </div>
          <input
            id="cap"
            className="number"
            inputMode="decimal"
            value={cap}
            aria-invalid={unreadable}
            onChange={({ target }) => setTyped(target.value)}
          />
          {unreadable && <p className="problem">Give an amount such as 2.50, with no separator for thousands.</p>}
          <p className="help">
            The run stops before its total would pass this. Asking again after unusable replies can take it to{" "}
            {count(max_calls)} calls.
          </p>
        </div>
      )}
      {calls === 0 && <p className="help">Every reply is saved already, so running again costs nothing.</p>}
      <Failure error={error} />
      <button
        type="button"
        className={calls > 0 ? "button primary large" : "button"}
        disabled={stale || busy || unreadable}
        onClick={start}
      >
        <Play />
        {calls === 0 ? "Run again" : `${replayed > 0 ? "Resume with" : "Run"} ${plural(calls, "call")}`}
      </button>
    </section>
  );
}

export function RunStep({ schema, sound, pending }: StepProps) {
  const { study, draft } = useForm();
  const {
    data: job,
    mutate,
    error,
  } = useApi<JobView | null>(address("/run", { study }), {
    refreshInterval: (latest) => (isLive(latest) ? POLL_MS : 0),
    revalidateOnFocus: true,
  });
  const live = isLive(job);
  const forecast = useApi<ForecastView>(
    sound && job !== undefined && !live ? address("/run/forecast", { study, version: sound, after: job?.id }) : null,
    { keepPreviousData: false },
  );
  const stopping = useAction();
  const stop = () => stopping.act(async () => mutate(await send<JobView>(address("/run/stop", { study }))));
  const several = draft.get(["models"]) !== undefined && draft.get(["model"]) === undefined;
  return (
    <div className="split even">
      <div>
        <PageHead
          title="Run"
          lead="Choose a model, see what it will cost, and start. Another model or seed makes a run of its own."
        />
        {!several && <ModelField />}
        <Group
          schema={schema}
          path={[]}
          label="the run"
          usual={["seed"]}
          only={(key) => stepOf([key]) === "run" && key !== "model"}
        />
      </div>
      <div className="beside">
        <ProblemList />
        <Failure error={error ?? stopping.error ?? forecast.error} />
        {job && <Progress job={job} onStop={stop} />}
        {forecast.isLoading && <Waiting>Working out the forecast…</Waiting>}
        {forecast.data && !(job?.state === "complete" && forecast.data.calls === 0 && job.version === sound) && (
          <Launch forecast={forecast.data} stale={pending || forecast.isValidating} onStart={mutate} />
        )}
      </div>
    </div>
  );
}
