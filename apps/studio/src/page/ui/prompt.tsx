import type { Prompt } from "../../server/prompt.ts";
import { plural } from "./text.ts";

const SPEAKERS: Record<string, string> = {
  system: "System",
  user: "User",
  assistant: "Model, earlier",
  reply: "Reply",
};

function Messages({ messages }: Pick<Prompt, "messages">) {
  return [...messages.entries()].map(([place, { role, content }]) => (
    <div key={place} className={role}>
      <span className="eyebrow">{SPEAKERS[role]}</span>
      <pre>{content}</pre>
    </div>
  ));
}

/** The middle of a conversation is folded, so that the question itself stays in sight. */
export function PromptView({ prompt: { messages, settings }, reply }: { prompt: Prompt; reply?: string }) {
  const earlier = messages.slice(1, -1);
  return (
    <div className="prompt">
      <Messages messages={messages.slice(0, 1)} />
      {earlier.length > 0 && (
        <details>
          <summary className="help">{plural(earlier.length, "earlier message")}</summary>
          <Messages messages={earlier} />
        </details>
      )}
      <Messages messages={messages.slice(1).slice(-1)} />
      {reply !== undefined && <Messages messages={[{ role: "reply", content: reply }]} />}
      <details>
        <summary className="help">Settings and reply format</summary>
        <pre>{settings}</pre>
      </details>
    </div>
  );
}
