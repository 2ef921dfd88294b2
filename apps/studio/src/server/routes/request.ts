import { checked, InputError } from "@sondage/core";
import type { Context, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { z } from "zod";
import type { StudyNames } from "../study-files.ts";

/** A query parameter that must be there. */
export function parameter(c: Context, name: string): string {
  return checked(z.string().min(1), c.req.query(name), `The request's ${name}`);
}

export const studyNames = (c: Context): StudyNames => ({
  study: parameter(c, "study"),
  questionnaire: c.req.query("questionnaire"),
});

export async function body<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  const value = await c.req.json().catch(() => {
    throw new InputError("The request is not JSON.");
  });
  return checked(schema, value, "The request");
}

export function atMost(bytes: number, remedy: string): MiddlewareHandler {
  const message = `This file is over ${bytes / 2 ** 20} MB, which is the studio's limit. ${remedy}`;
  return bodyLimit({
    maxSize: bytes,
    async onError(c) {
      // A client that is still sending would see a broken connection, and not the reason.
      if (!c.req.raw.bodyUsed) await c.req.raw.body?.pipeTo(new WritableStream());
      return c.text(message, 413);
    },
  });
}
