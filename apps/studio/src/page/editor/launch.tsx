import { Play } from "lucide-react";
import { useState } from "react";
import type { JobView } from "../../server/jobs.ts";
import type { ForecastView } from "../../server/routes/run.ts";
import type { StudyNames } from "../../server/study-files.ts";
import { address, send, useAction } from "../api.ts";
import { Cautions, Facts, Failure, Labelled, Note } from "../ui/parts.tsx";
import { count, plural } from "../ui/text.ts";

/** Not 1,500 or 1.500, which are a thousand times more in some countries than in others. */
const DOLLARS = /^\$?(\d+([.,]\d{1,2})?|0?[.,]\d+)$/;

interface LaunchProps {
  names: StudyNames;
  forecast: ForecastView;
  /** The study may have changed since. */
  stale: boolean;
  onStart(job: JobView): void;
}

/** The user's own cap. It outlasts the forecast and the tab, so that a resumed run is never offered a higher one. */
function useOwnCap(study: string): [string | null, (cap: string) => void] {
  const key = `cap ${study}`;
  const [cap, setCap] = useState(() => localStorage.getItem(key));
  function keep(typed: string): void {
    localStorage.setItem(key, typed);
    setCap(typed);
  }
  return [cap, keep];
}

/** The forecast, the cap, and the button that spends. */
export function Launch({ names, forecast, stale, onStart }: LaunchProps) {
  const [typed, setTyped] = useOwnCap(names.study);
  const { version, calls, max_calls, replayed, simulated, spent_usd, suggested_cap } = forecast;
  const { busy, error, act } = useAction();
  const capped = calls > 0 && Boolean(suggested_cap);
  const cap = (typed ?? suggested_cap?.toFixed(2) ?? "").trim();
  const unreadable = capped && !DOLLARS.test(cap);
  const max_cost = capped ? Number(cap.replace("$", "").replace(",", ".")) : suggested_cap || null;
  const problem = unreadable
    ? "Give an amount such as 2.50, with no separator for thousands."
    : capped && max_cost! <= spent_usd && "Give more than the run has spent so far. The cap counts that too.";
  const start = () =>
    act(async () => onStart(await send(address("/run", { ...names }), { version, max_calls, max_cost })));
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
      <Cautions warnings={forecast.warnings} />
      {capped && (
        <Labelled id="cap" label="Spending cap, in dollars">
          <input
            id="cap"
            className="number"
            inputMode="decimal"
            value={cap}
            aria-invalid={Boolean(problem)}
            onChange={({ target }) => setTyped(target.value)}
          />
          {problem && <p className="problem">{problem}</p>}
          <p className="help">
            The run stops before its total would pass this.
            {max_cost! < suggested_cap! && ` $${suggested_cap!.toFixed(2)} would cover the forecast’s upper end.`}{" "}
            Asking again after unusable replies can take it to {count(max_calls)} calls.
          </p>
        </Labelled>
      )}
      {calls === 0 && <p className="help">Every reply is saved already, so running again costs nothing.</p>}
      <Failure error={error} />
      <button
        type="button"
        className={calls > 0 ? "button primary large" : "button"}
        disabled={stale || busy || Boolean(problem)}
        onClick={start}
      >
        <Play />
        {calls === 0 ? "Run again" : `${replayed > 0 ? "Resume with" : "Run"} ${plural(calls, "call")}`}
      </button>
    </section>
  );
}
