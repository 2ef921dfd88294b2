import type { Call, Reply } from "@sondage/core";
import { demoReply } from "../demo/demo.ts";
import { fit } from "../models/fit.ts";
import type { Model } from "../models/model.ts";
import { costOf } from "../models/prices.ts";
import { likelyInputTokens, outputLimit } from "../models/tokens.ts";
import { roundCost } from "../usage.ts";
import type { Pending } from "./attempt.ts";
import type { RunState } from "./state.ts";
import type { Forecast, ForecastFigures, PlannedCall } from "./summary.ts";

const KEPT_REQUESTS = 50;
const KEPT_COUNTS = 2000;
/** Tokenisers differ by about this much on English. */
const INPUT_MARGIN = 1.25;

const nothing = (): ForecastFigures => ({ calls: 0, input_tokens: 0, output_tokens: 0, cost_usd: { low: 0, high: 0 } });

function add(a: ForecastFigures, b: ForecastFigures): ForecastFigures {
  const [x, y] = [a.cost_usd, b.cost_usd];
  return {
    calls: a.calls + b.calls,
    input_tokens: a.input_tokens + b.input_tokens,
    output_tokens: a.output_tokens + b.output_tokens,
    cost_usd: x && y && { low: roundCost(x.low + y.low), high: roundCost(x.high + y.high) },
  };
}

/** Dry mode: counts what each new call would cost, and lets the demo model stand in so that later steps are reached. */
export class Forecaster {
  private readonly byModel = new Map<Model, ForecastFigures>();
  private readonly requests: PlannedCall[] = [];
  private readonly counts = new Map<string, number>();

  constructor(
    private readonly state: RunState,
    private readonly countTokens: (text: string) => number,
    private readonly batch: boolean,
  ) {}

  /** Personas, questions and earlier turns recur from call to call, so their counts are remembered. */
  private readonly tokensIn = (text: string): number => {
    if (this.counts.size >= KEPT_COUNTS) this.counts.clear();
    if (!this.counts.has(text)) this.counts.set(text, this.countTokens(text));
    return this.counts.get(text)!;
  };

  standIn(call: Call, { model, request: asked }: Pending): Reply {
    const { request, notes } = fit(model, asked);
    const reply = demoReply({ ...call, request }, model);
    const input_tokens = likelyInputTokens(request, this.tokensIn);
    const output_tokens = Math.min(outputLimit(request), this.countTokens(reply.text));
    const batch = this.batch && request.kind === "chat";
    const most = { input_tokens: input_tokens * INPUT_MARGIN, output_tokens: outputLimit(request) };
    const low = costOf({ input_tokens, output_tokens }, model.tariff, model.provider, batch);
    const high = costOf(most, model.tariff, model.provider, batch);
    const figures = { calls: 1, input_tokens, output_tokens, cost_usd: low === null ? null : { low, high: high! } };
    this.byModel.set(model, add(this.byModel.get(model) ?? nothing(), figures));

    const planned = { key: call.key, provider: model.provider, model: model.model, request };
    if (this.requests.length < KEPT_REQUESTS) this.requests.push(planned);
    this.state.emit({ type: "planned", call: planned });
    this.state.note(model, notes);
    return reply;
  }

  forecast(): Forecast {
    const by_model = [...this.byModel].map(([{ provider, model }, figures]) => ({ provider, model, ...figures }));
    return { ...[...this.byModel.values()].reduce(add, nothing()), by_model, requests: this.requests };
  }
}
