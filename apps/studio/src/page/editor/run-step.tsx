import { useState } from "react";
import type { JobView } from "../../server/jobs.ts";
import type { ForecastView } from "../../server/routes/run.ts";
import { address, send, useAction, useApi } from "../api.ts";
import { useForm } from "../form/context.ts";
import { Group } from "../form/group.tsx";
import { Failure, Waiting } from "../ui/parts.tsx";
import { PageHead } from "../ui/shell.tsx";
import { Launch } from "./launch.tsx";
import { ModelField } from "./model-field.tsx";
import { ProblemList } from "./problem-list.tsx";
import { Progress } from "./progress.tsx";
import { type StepProps, stepOf } from "./steps.ts";
import { useJob } from "./use-job.ts";

export function RunStep({ names, schema, sound, pending }: StepProps) {
  const { study } = names;
  const { draft } = useForm();
  const { data: job, mutate, error } = useJob(study);
  const live = job?.live;
  // Beside a run that has just finished, an offer to run it again is only in the way.
  const [watched, setWatched] = useState<string>();
  if (live && watched !== job!.id) setWatched(job!.id);
  const finished = job?.state === "complete" && job.id === watched && job.version === sound;
  const forecast = useApi<ForecastView>(
    sound && job !== undefined && !live && !finished
      ? address("/run/forecast", { ...names, version: sound, after: job?.id })
      : null,
    { keepPreviousData: false },
  );
  const stopping = useAction();
  const stop = () => stopping.act(async () => mutate(await send<JobView>(address("/run/stop", { study }))));
  const several = draft.get(["models"]) !== undefined && draft.get(["model"]) === undefined;
  return (
    <div className="split">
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
      <div className="beside whole">
        <ProblemList />
        <Failure error={error ?? stopping.error ?? forecast.error} />
        {job && (live || job.version === sound) && <Progress study={study} job={job} onStop={stop} />}
        {forecast.isLoading && <Waiting>Working out the forecast…</Waiting>}
        {forecast.data && (
          <Launch names={names} forecast={forecast.data} stale={pending || forecast.isValidating} onStart={mutate} />
        )}
      </div>
    </div>
  );
}
