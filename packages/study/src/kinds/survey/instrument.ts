import { readFileSync, statSync } from "node:fs";
import { extname } from "node:path";
import { type Image, InputError, type Panel, within } from "@sondage/core";
import { checkInstrument, type Instrument, instrumentSchema, withImages } from "@sondage/instruments";
import { z } from "zod";
import { checkSource, locate, under } from "../../file/document.ts";
import type { Files } from "../../file/files.ts";
import { isPackName, type PackUse, packInstrument } from "../../packs/in-study.ts";
import { isQsf, readQsf } from "./qualtrics.ts";

/** Hears what is left out of a file. */
type Warn = (message: string) => void;

/** Anthropic's limit, which is the lowest of the providers'. */
const MAX_IMAGE_BYTES = 5_000_000;

const MEDIA_TYPES: Record<string, Image["media_type"]> = {
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".webp": "image/webp",
  ".gif": "image/gif",
};

function readImage(path: string): Image {
  const media_type = MEDIA_TYPES[extname(path).toLowerCase()];
  if (!media_type)
    throw new InputError(`${path} is not named as a PNG, JPEG, WebP or GIF file. Save it as one of those.`);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile())
    throw new InputError(`There is no file ${path}. Paths are relative to the file that names them.`);
  if (stats.size > MAX_IMAGE_BYTES)
    throw new InputError(`${path} is over 5 MB, which providers refuse. Make it smaller.`);
  return { media_type, data: readFileSync(path, "base64") };
}

async function resolved(written: Instrument, files: Files, panel: Panel | null, warn: Warn): Promise<Instrument> {
  const instrument = withImages(written, (name, path) => within(path, () => readImage(files.path(name))));
  for (const [index, { stimuli, ...experiment }] of (instrument.experiments ?? []).entries()) {
    if (typeof stimuli !== "string") continue;
    const { readStimuli } = await import("./stimuli.ts");
    const read = () => readStimuli({ ...experiment, stimuli }, files, warn);
    instrument.experiments![index] = await under(["experiments", index, "stimuli"], read);
  }
  checkInstrument(instrument, panel ?? undefined);
  return instrument;
}

/** A study's `instrument:`, with its file and images read, and checked against the panel if there is one yet. */
export function prepareInstrument(
  given: string | Instrument | PackUse,
  files: Files,
  panel: Panel | null,
  warn: Warn,
): Promise<Instrument> {
  return under(["instrument"], async () => {
    if (typeof given !== "string") {
      return "pack" in given ? packInstrument(given, warn) : resolved(given, files, panel, warn);
    }
    if (isPackName(given, files)) return packInstrument({ pack: given }, warn);
    if (isQsf(given)) return resolved(await readQsf(files.path(given), panel, warn), files, panel, warn);
    const source = await files.document(given);
    const nested = typeof source.value === "object" && source.value !== null && "instrument" in source.value;
    const written = nested
      ? checkSource(z.object({ instrument: instrumentSchema }), source).instrument
      : checkSource(instrumentSchema, source);
    return locate(source, () =>
      under(nested ? ["instrument"] : [], () => resolved(written, files.beside(given), panel, warn)),
    );
  });
}
