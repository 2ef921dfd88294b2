import { codingPrompts, maxSynthesisCalls, type Synthesis } from "@sondage/coding";
import { countStatuses, MAX_ATTEMPTS, textSchema } from "@sondage/core";
import { analyseTranscripts, contributions, findThemes, type TranscriptAnalysis } from "@sondage/focus-group";
import { transcriptReport } from "@sondage/report";
import { z } from "zod";
import { under } from "../../file/document.ts";
import { commonKeys, type Kind, type Results } from "../../kind.ts";
import { discloseTranscript } from "./disclosure.ts";
import { importKeys, importTranscripts, moderatorFact, type TranscriptFile } from "./import.ts";
import { spokenTexts, turnRows, UTTERANCE_COLUMNS } from "./tables.ts";

const schema = z.strictObject({
  kind: z.literal("transcript"),
  ...commonKeys,
  ...importKeys,
  topic: textSchema.optional().describe("What the discussion was about."),
});

type Plan = TranscriptFile & { topic?: string };

const prompts = { coding: codingPrompts };

/** Themes for a transcript that the user brings. */
export const transcriptKind: Kind<z.output<typeof schema>, Plan, Results & TranscriptAnalysis, typeof prompts> = {
  label: "Transcript analysis",
  schema,
  prompts,
  disclose: discloseTranscript,
  prepare: (spec, { files }) =>
    under(["file"], async () => ({ ...(await importTranscripts(spec, files)), topic: spec.topic })),
  models: () => [],
  maxCalls: (plan) => maxSynthesisCalls(contributions(plan.transcripts).length) / MAX_ATTEMPTS,
  tables: () => ({ turns: UTTERANCE_COLUMNS }),
  labelsOnly: (plan) => !plan.marks.synthetic,
  texts: (plan) => spokenTexts(plan.transcripts),

  async conduct({ transcripts: groups, topic }, { runner, seed, prompts: { coding }, add, keep }) {
    for (const [order, row] of turnRows(groups).entries()) add("turns", order, row);
    keep("discussion", { groups, synthesis: null });
    keep("discussion", {
      groups,
      synthesis: await findThemes(groups, runner, { key: [seed], topic, prompts: coding }),
    });
  },

  analyse(plan, stored) {
    const { synthesis } = stored.kept<{ synthesis: Synthesis | null }>("discussion")!;
    const analysis = analyseTranscripts(plan.transcripts, synthesis);
    const counts = countStatuses([synthesis ?? { status: "pending" }]);
    return { ...analysis, counts, estimates: [], warnings: [...plan.warnings, ...analysis.warnings] };
  },

  report(plan, analysis) {
    const { facts, sections } = transcriptReport(analysis, plan.transcripts);
    return { facts: [...facts, moderatorFact(plan)], sections };
  },
};
