import { fold } from "@sondage/core";
import { demoMerging } from "./demo.ts";
import { halves, type Job, type Step } from "./step.ts";
import { countedTheme, countPeople, leading } from "./themes.ts";
import type { Part } from "./types.ts";

/** A part as the model sees it again: without its evidence, and with its themes numbered from `first`. */
export function partText(job: Job, part: Part, first = 1): string {
  const { text_ids, dropped_quotations: _, ...findings } = part;
  const themes = part.themes.map(({ name, description, personas }, index) => ({
    number: first + index,
    name,
    description,
    people: personas,
  }));
  const analysis = JSON.stringify({ ...findings, themes });
  return job.say("synthesis_part", { people: countPeople(job, text_ids), analysis });
}

function listing(job: Job, parts: Part[]): string {
  let next = 1;
  const texts = parts.map((part) => {
    const first = next;
    next += part.themes.length;
    return partText(job, part, first);
  });
  return texts.join("\n\n");
}

/** The later step: the model says which themes are the same, and code carries their texts and quotations over. */
export function mergeStep(job: Job): Step<Part> {
  const textIds = (parts: Part[]) => parts.flatMap((part) => part.text_ids);
  return {
    name: "merge",
    textIds,
    prompt: (parts) =>
      job.say("synthesis_merge", { parts: listing(job, parts), most: job.options.maxThemes, fields: job.fields }),
    demo: demoMerging,
    split: (parts) => (parts.length > 2 ? halves(parts) : []),
    resolve(draft, parts) {
      const earlier = parts.flatMap((part) => part.themes);
      const themes = draft.themes.map((theme) => {
        const same = earlier.filter(
          ({ name }, index) => theme.merges.includes(index + 1) || fold(name) === fold(theme.name),
        );
        const cited = same.flatMap((each) => each.text_ids);
        const quotations = same.flatMap((each) => each.quotations);
        return countedTheme(job, theme, cited, quotations);
      });
      const dropped_quotations = parts.reduce((sum, part) => sum + part.dropped_quotations, 0);
      return { ...draft, themes: leading(job, themes), text_ids: textIds(parts), dropped_quotations };
    },
  };
}
