import { Square } from "lucide-react";
import { Link } from "wouter";
import type { JobView } from "../../server/jobs.ts";
import { stepLink } from "../links.ts";
import { Facts, Note } from "../ui/parts.tsx";

const HEADLINES: Record<JobView["state"], string> = {
  running: "Running",
  stopping: "Stopping",
  complete: "Finished",
  incomplete: "Stopped",
  refused: "The run could not go on",
};

export function Progress({ study, job, onStop }: { study: string; job: JobView; onStop: () => void }) {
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
        {job.live ? (
          <button type="button" className="button" disabled={job.state === "stopping"} onClick={onStop}>
            <Square /> Stop
          </button>
        ) : (
          <Link
            className={job.state === "complete" ? "button primary" : "button"}
            href={stepLink(study, "results", { run: job.run })}
          >
            See the results
          </Link>
        )}
      </div>
      <progress value={job.share} aria-label="Calls answered" />
      <Facts facts={job.facts} />
      {job.message && <p>{job.message}</p>}
      {job.state !== "incomplete" && job.recent.length > 0 && (
        <ul className="feed" aria-label="The latest answers">
          {job.recent.map(({ number, label, text }) => (
            <li key={number}>
              <span>{label}</span>
              <span>{text}</span>
            </li>
          ))}
        </ul>
      )}
      {job.live && (
        <p className="help">
          {job.state === "stopping"
            ? "Nothing more is sent. The replies that are on their way are paid for, so the run waits to save them."
            : "Each reply is saved as it arrives. You can close this tab, and the run goes on."}
        </p>
      )}
    </section>
  );
}
