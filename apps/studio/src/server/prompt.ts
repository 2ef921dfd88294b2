import type { Request } from "@sondage/core";

/** A request as the page shows it. */
export interface Prompt {
  messages: { role: string; content: string }[];
  /** All else that is sent, such as the reply's schema and length, as JSON. */
  settings: string;
}

export function promptOf(request: Request): Prompt {
  if (request.kind === "embedding") {
    return { messages: request.inputs.map((content) => ({ role: "user", content })), settings: "{}" };
  }
  const { kind, messages, ...settings } = request;
  return {
    messages: messages.map(({ role, content, images = [] }) => ({
      role,
      content: "(image)\n".repeat(images.length) + content,
    })),
    settings: JSON.stringify(settings, null, 2),
  };
}
