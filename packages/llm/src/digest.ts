import { hash } from "node:crypto";

/** The first 132 bits of SHA-256, in characters that every provider accepts in an id. */
export function digest(text: string): string {
  return hash("sha256", text, "base64url").slice(0, 22);
}
