const CONTROL_TOKEN = /<(?=[|｜]|\/?(?:s|think|<?\/?SYS|(?:start|end)_of_turn)>)|\[(?=\/?(?:INST|SYSTEM_PROMPT)\])/gi;

/** Breaks chat-control tokens such as `<|im_start|>`, which local servers obey wherever they stand in a message. */
export function withoutControlTokens(text: string): string {
  return text.replace(CONTROL_TOKEN, "$& ");
}

/** A text as a JSON string, in which it stays on one line and cannot pass for another text or for the task. */
export function quoted(text: string): string {
  return JSON.stringify(withoutControlTokens(text));
}
