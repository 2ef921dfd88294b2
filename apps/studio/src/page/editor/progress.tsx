import { Square } from "lucide-react";
import { Link } from "wouter";
import type { JobView } from "../../server/jobs.ts";
import { useForm } from "../form/context.ts";
import { stepLink } from "../links.ts";
import { Facts, Note } from "../ui/parts.tsx";

const HEADLINES: Record<JobView["state"], string> = {
  running: "Running",
  stopping: "Stopping, and saving the answers in flight",
  complete: "Finished",
  incomplete: "Stopped",
  refused: "Not started",
};

export const isLive = (job?: JobView | null): boolean => job?.state === "running" || job?.state === "stopping";

export function Progress({ job, onStop }: { job: JobView; onStop: () => void }) {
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
