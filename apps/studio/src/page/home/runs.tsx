import { useState } from "react";
import { Link, useLocation } from "wouter";
import type { RunEntry } from "../../server/listing.ts";
import { address } from "../api.ts";
import { runLink } from "../links.ts";
import { plural, when } from "../ui/text.ts";

const STATES = { incomplete: "Incomplete", waiting: "Waiting for a batch", started: "Not finished" };

export const runName = ({ models, seed }: RunEntry): string => `${models.join(", ")} · seed ${seed}`;

export function Runs({ runs }: { runs: RunEntry[] }) {
  const [picked, setPicked] = useState<string[]>([]);
  const [, navigate] = useLocation();
  const toggle = (id: string) =>
    setPicked(picked.includes(id) ? picked.filter((each) => each !== id) : [...picked, id]);
  return (
    <section>
      <div className="section-head">
        <h2>Runs</h2>
        {runs.length > 1 && (
          <button
            type="button"
            className="button"
            disabled={picked.length < 2}
            onClick={() => navigate(address("/compare", { run: picked }))}
          >
            {picked.length < 2 ? "Tick two or more to compare" : `Compare ${picked.length} runs`}
          </button>
        )}
      </div>
      <ul className="rows">
        {runs.map((run) => (
          <li key={run.id}>
            {runs.length > 1 && (
              <input
                type="checkbox"
                aria-label={`Compare ${run.id}`}
                checked={picked.includes(run.id)}
                onChange={() => toggle(run.id)}
              />
            )}
            <Link href={runLink(run)} className="row-link">
              <strong>{run.title}</strong>
              <span>
                {runName(run)} · {plural(run.calls, "call")} · {run.cost}
              </span>
            </Link>
            {run.status !== "complete" && <span className="badge caution">{STATES[run.status]}</span>}
            {run.simulated && <span className="badge">Simulated</span>}
            <span className="aside">{when(run.ended_at ?? run.started_at)}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}
