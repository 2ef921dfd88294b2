import { useState } from "react";
import type { ReportView } from "../../server/routes/results.ts";
import { address, useApi } from "../api.ts";
import { Failure, Note, ReportHtml, Waiting } from "../ui/parts.tsx";
import type { TabProps } from "./results.tsx";

/** The charts have this many colours. */
const MOST_SHOWN = 6;

export function Subgroups({ at }: TabProps) {
  const report = useApi<ReportView>(address("/results/report", at), { revalidateIfStale: false });
  const subgroups = report.data?.subgroups ?? {};
  const [choice, setChoice] = useState<{ by?: string; level?: string[] }>({});
  const by = choice.by ?? Object.keys(subgroups)[0];
  const all = by === undefined ? [] : subgroups[by]!;
  const level = choice.level ?? all.slice(0, MOST_SHOWN);
  const charts = useApi<{ html: string }>(by ? address("/results/subgroups", { ...at, by, level }) : null);
  const toggle = (name: string) =>
    setChoice({ by, level: all.filter((each) => level.includes(each) !== (each === name)) });

  if (!report.data) return report.error ? <Failure error={report.error} /> : <Waiting>Analysing…</Waiting>;
  if (!by)
    return (
      <Note title="This run has no subgroups">
        Name persona attributes under Human data, Subgroups, and update the results.
      </Note>
    );
  return (
    <>
      <div className="filters">
        <label>
          Split by
          <select value={by} onChange={({ target }) => setChoice({ by: target.value })}>
            {Object.keys(subgroups).map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        <fieldset className="chips" aria-label="Subgroups to show">
          {all.map((name) => (
            <label key={name}>
              <input
                type="checkbox"
                checked={level.includes(name)}
                disabled={level.length >= MOST_SHOWN && !level.includes(name)}
                onChange={() => toggle(name)}
              />
              {name}
            </label>
          ))}
        </fieldset>
      </div>
      <p className="help">
        {all.length > MOST_SHOWN && `Up to ${MOST_SHOWN} can be shown at once. `}To split by another attribute, name it
        under Human data.
      </p>
      <h2>By {by}</h2>
      <Failure error={charts.error} />
      <ReportHtml html={charts.data?.html ?? ""} />
    </>
  );
}
