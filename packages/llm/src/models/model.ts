import type { calcPrice } from "@pydantic/genai-prices";
import { DEMO, InputError, isInputError, modelName } from "@sondage/core";
import type { Recorder } from "../journal/recorder.ts";
import type { OptionalSetting } from "../wire/transport.ts";
import type { Catalog } from "./catalog.ts";
import { isFree } from "./endpoint.ts";
import { listingOf, type Price, type Tariff } from "./prices.ts";
import type { Provider } from "./providers.ts";
import { resolveModel, type Target } from "./resolve.ts";
import { type Traits, traitsOf } from "./traits.ts";

/** What a model's replies have shown about it. The journal keeps this, so that it is paid for once. */
export interface Lessons {
  rejected: OptionalSetting[];
  max_logprobs?: number;
  /** Output tokens to allow for reasoning. */
  headroom: number;
  /** Long texts are split by this, so it must not change when the published figure does. */
  context_tokens: number;
  /** Tokens to add to the upper bound of a call, once a bill has passed it. */
  surplus: { input: number; output: number };
}

export interface Model extends Target {
  /** `provider:id` */
  name: string;
  /** Absent for the demo model, and for a pinned provider that this user has not defined. */
  definition: Provider | undefined;
  traits: Traits;
  tariff: Tariff | undefined;
  /** The user gave the price, so it wins over a cost that the provider reports. */
  priceGiven: boolean;
  lessons: Lessons;
}

const PINS = "llm:models";
const FREE: Tariff = () => ({ input: 0, output: 0 });
/** Ollama's default, and so the least that is common. */
const UNKNOWN_CONTEXT_TOKENS = 4096;
const DEMO_CONTEXT_TOKENS = 128_000;

/** The models of one run. A name means what it meant when the journal first paid for a call to it. */
export class Models {
  private readonly byName = new Map<string, Model>();
  private readonly byTarget = new Map<string, Model>();
  private readonly pins: Map<string, Target>;

  constructor(
    private readonly catalog: Catalog,
    private readonly recorder: Recorder,
    private readonly prices: [string, Price][],
    private readonly lookUp: typeof calcPrice,
  ) {
    this.pins = new Map(recorder.journal.read<[string, Target][]>(PINS));
  }

  named(name: string): Model {
    if (!this.byName.has(name)) this.byName.set(name, this.of(this.resolve(name)));
    return this.byName.get(name)!;
  }

  of(target: Target): Model {
    const name = modelName(target);
    if (!this.byTarget.has(name)) this.byTarget.set(name, this.describe(target, name));
    return this.byTarget.get(name)!;
  }

  /** Fixes the meaning of a model's names. Until a call to it is answered or submitted, a wrong alias can be mended. */
  pin(model: Model): void {
    for (const [name, named] of this.byName) {
      if (named !== model || this.pins.has(name)) continue;
      this.pins.set(name, { provider: model.provider, model: model.model });
      this.saveLessons(model);
      this.recorder.queue(() => this.recorder.journal.write(PINS, [...this.pins]));
    }
  }

  saveLessons(model: Model): void {
    this.recorder.queue(() => this.recorder.journal.write(`llm:lessons:${model.name}`, model.lessons));
  }

  private resolve(name: string): Target {
    return this.pins.get(name) ?? resolveModel(name, this.catalog);
  }

  /** A price may be keyed by anything that names the model, or by its bare id. */
  private names(key: string, target: Target): boolean {
    try {
      return key === target.model || modelName(this.resolve(key)) === modelName(target);
    } catch (error) {
      if (isInputError(error)) return false;
      throw error;
    }
  }

  private describe(target: Target, name: string): Model {
    const { provider, model } = target;
    const definition = this.catalog.providers.get(provider);
    const demo = provider === DEMO;
    const given = demo ? undefined : this.prices.findLast(([key]) => this.names(key, target))?.[1];
    const listing = definition && listingOf(this.lookUp, definition, model);
    const free = demo || (definition && isFree(definition, this.catalog.env));
    const context_tokens = demo ? DEMO_CONTEXT_TOKENS : (listing?.context_tokens ?? UNKNOWN_CONTEXT_TOKENS);
    const blank: Lessons = { rejected: [], headroom: 0, context_tokens, surplus: { input: 0, output: 0 } };
    const lessons = this.recorder.journal.read<Lessons>(`llm:lessons:${name}`) ?? blank;
    lessons.context_tokens = definition?.context_tokens ?? lessons.context_tokens;
    return {
      provider,
      model,
      name,
      definition,
      traits: demo ? {} : traitsOf(target),
      tariff: given ? () => given : free ? FREE : listing?.tariff,
      priceGiven: given !== undefined,
      lessons,
    };
  }
}

export function unknownPrice(model: string): InputError {
  return new InputError(
    `A spending cap needs the price of ${model}, and none is known. Give it in dollars per million tokens, ` +
      `in the study file: price: {"${model}": {input: 0.1, output: 0.5}} (in code, the prices option).`,
  );
}
