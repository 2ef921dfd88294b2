import { isUtf8 } from "node:buffer";
import { InputError } from "@sondage/core";

export type Decode = (bytes: Buffer) => string;

/** A decoder for a named encoding. Node 20's own gets the quotes and euro sign of windows-1252 wrong. */
export async function decoderFor(encoding: string, source: string): Promise<Decode> {
  const { default: iconv } = await import("iconv-lite");
  if (iconv.encodingExists(encoding)) return (bytes) => iconv.decode(bytes, encoding);
  throw new InputError(`${source}: the encoding "${encoding}" is not supported. Save the file as UTF-8.`);
}

/** A text file as UTF-8 bytes, with no byte-order mark. */
export async function asUtf8(bytes: Buffer, source: string, encoding?: string): Promise<Buffer> {
  if (encoding === undefined && isUtf8(bytes)) return bytes.subarray(bytes.toString("utf8", 0, 3) === "\ufeff" ? 3 : 0);
  const { detect } = await import("chardet");
  const decode = await decoderFor(encoding ?? String(detect(bytes.subarray(0, 2 ** 20))), source);
  return Buffer.from(decode(bytes));
}

const MOST_REMEMBERED = 1000;

/** Decodes each of a column's common values once. */
export function remembering(decode: Decode): Decode {
  const known = new Map<string, string>();
  return (bytes) => {
    const key = bytes.toString("latin1");
    const text = known.get(key) ?? decode(bytes);
    if (known.size < MOST_REMEMBERED) known.set(key, text);
    return text;
  };
}

/** A cell as it was meant: no stray spaces around it, no NUL padding, and accents and line breaks in one form. */
export function tidy(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\0") end--;
  return text.slice(0, end).trim().replace(/\r\n?/g, "\n").normalize("NFC");
}
