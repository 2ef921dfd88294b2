import { Play } from "lucide-react";
import type { JobView } from "../../server/jobs.ts";
import type { ForecastView } from "../../server/routes/run.ts";
import { address, send, useAction } from "../api.ts";
import { useForm } from "../form/context.ts";
import { count, Facts, Failure, Note, plural } from "../ui/parts.tsx";

/** Not 1,500 or 1.500, which are a thousand times more in some countries than in others. */
const DOLLARS = /^\$?(\d+([.,]\d{1,2})?|0?[.,]\d+)$/;

interface LaunchProps {
  forecast: ForecastView;
  /** The study may have changed since. */
  stale: boolean;
  /** The user's own cap, which outlasts any one forecast. */
  typed: string | undefined;
  setTyped(cap: string): void;
  onStart(job: JobView): void;
}

/** The forecast, the cap, and the button that spends. */
export function Launch({ forecast, stale, typed, setTyped, onStart }: LaunchProps) {
  const { study } = useForm();
  const { version, calls, max_calls, replayed, simulated, suggested_cap } = forecast;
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
