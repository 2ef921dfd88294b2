import { Document } from "yaml";
import { instrumentFromQsf, unsupportedLine } from "../kinds/survey/qualtrics.ts";

/** The text of a study file that asks a Qualtrics survey of the bundled panel. Its opening comment lists what was lost. */
export function studyFromQsf(text: string, name: string): string {
  const { instrument, unsupported } = instrumentFromQsf(text, name);
  const { title, ...rest } = instrument;
  const study = { title, seed: 110, model: "demo", panel: { personas: "us-adults", n: 50 }, instrument: rest };
  const document = new Document(study, { aliasDuplicateObjects: false });
  if (unsupported.length > 0) {
    const lines = [`Not carried over from ${name}:`, ...unsupported.map((each) => `- ${unsupportedLine(each)}`)];
    document.commentBefore = lines.map((line) => ` ${line.replace(/\s+/g, " ")}`).join("\n");
  }
  return document.toString({ lineWidth: 0 });
}
