import type { ChatRequest, EmbeddingRequest, Image, Message, Request } from "@sondage/core";
import { digest } from "../digest.ts";
import type { Note } from "../warning.ts";
import type { Store } from "./store.ts";

/** A request as it was sent, with the model that it went to. */
export interface Sent {
  provider: string;
  model: string;
  request: Request;
  /** The part of `max_tokens` that was added for reasoning. */
  headroom: number;
  /** How the request differs from the one that was asked for. */
  notes: Note[];
}

/** All of a request but its messages or inputs. A study has few distinct ones. */
export type Setup = Omit<Sent, "request"> & {
  request: Omit<ChatRequest, "messages"> | Omit<EmbeddingRequest, "inputs">;
};

type StoredMessage = Omit<Message, "images"> & { images?: number[] };

const CACHE_CHARACTERS = 16_000_000;
const CACHE_ENTRIES = 50_000;

/** Stores each distinct message, image and set of settings once. */
export class Parts {
  private readonly ids = new Map<string, number>();
  private readonly setups = new Map<number, Setup>();
  private cached = 0;

  constructor(private readonly store: Store) {}

  /** The values of the `setup` and `messages` columns. */
  pack(sent: Sent): [number, string] {
    const { provider, model, request, headroom, notes } = sent;
    // With a spread, Node 20 would make a new hidden class for every call.
    const settings = Object.assign({}, request, { messages: undefined, inputs: undefined });
    const ids =
      request.kind === "embedding"
        ? request.inputs.map((input) => this.intern(input))
        : request.messages.map(({ role, content, images }) =>
            this.intern({ role, content, images: images?.map((image) => this.intern(image)) }),
          );
    return [this.intern({ provider, model, request: settings, headroom, notes }), JSON.stringify(ids)];
  }

  unpack(setupId: number, messages: string): Sent {
    const { request, ...setup } = this.setup(setupId);
    const ids: number[] = JSON.parse(messages);
    if (request.kind === "embedding") {
      return { ...setup, request: { ...request, inputs: ids.map((id) => this.read<string>(id)) } };
    }
    return { ...setup, request: { ...request, messages: ids.map((id) => this.message(id)) } };
  }

  setup(id: number): Setup {
    if (!this.setups.has(id)) {
      if (this.setups.size >= CACHE_ENTRIES) this.setups.clear();
      this.setups.set(id, this.read<Setup>(id));
    }
    return this.setups.get(id)!;
  }

  /** After a rollback, the remembered ids may name rows that do not exist. */
  forget(): void {
    this.ids.clear();
    this.cached = 0;
  }

  private message(id: number): Message {
    const { images, ...message } = this.read<StoredMessage>(id);
    return images ? { ...message, images: images.map((image) => this.read<Image>(image)) } : message;
  }

  private read<T>(id: number): T {
    return JSON.parse(this.store.get<[string]>("SELECT json FROM parts WHERE id = ?", [id])![0]);
  }

  private intern(part: unknown): number {
    const json = JSON.stringify(part);
    const known = this.ids.get(json);
    if (known !== undefined) return known;
    const hash = digest(json);
    const id =
      this.store.get<[number]>("SELECT id FROM parts WHERE hash = ?", [hash])?.[0] ??
      this.store.run("INSERT INTO parts (hash, json) VALUES (?, ?)", [hash, json]);
    if (this.cached > CACHE_CHARACTERS || this.ids.size >= CACHE_ENTRIES) this.forget();
    this.ids.set(json, id);
    this.cached += json.length;
    return id;
  }
}
