import type { Prompt } from "../../server/prompt.ts";

const SPEAKERS: Record<string, string> = {
  system: "System",
  user: "User",
  assistant: "Model, earlier",
  reply: "Reply",
};

export function PromptView({ prompt, reply }: { prompt: Prompt; reply?: string }) {
  const messages = [...prompt.messages, ...(reply === undefined ? [] : [{ role: "reply", content: reply }])];
  return (
    <div className="prompt">
      {[...messages.entries()].map(([place, { role, content }]) => (
        <div key={place} className={role}>
          <span className="eyebrow">{SPEAKERS[role]}</span>
          <pre>{content}</pre>
        </div>
      ))}
      <details>
        <summary className="help">Settings and reply format</summary>
        <pre>{prompt.settings}</pre>
      </details>
    </div>
  );
}
