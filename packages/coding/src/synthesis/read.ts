import { checkQuotations } from "../quotations.ts";
import { authorOf, type SourceText } from "../source-text.ts";
import { quoted } from "../text/inert.ts";
import { tokenPieces, tokensIn } from "../text/tokens.ts";
import { demoReading } from "./demo.ts";
import { halves, type Job, type Step } from "./step.ts";
import { countedTheme, leading } from "./themes.ts";

/** A request this small was not rejected for its length. */
const SMALLEST_SPLIT_TOKENS = 500;

export function pieces(source: SourceText, tokens: number): SourceText[] {
  return tokenPieces(source.text, tokens).map((text) => ({ ...source, text }));
}

function listing({ say }: Job, batch: SourceText[]): string {
  const people = [...new Set(batch.map(authorOf))];
  const lines = batch.flatMap((source, index) => {
    const { question, text } = source;
    const values = { number: index + 1, person: people.indexOf(authorOf(source)) + 1, text: quoted(text) };
    const heading =
      question && question !== batch[index - 1]?.question ? [say("synthesis_question", { question })] : [];
    return [...heading, say("synthesis_answer", values)];
  });
  return lines.join("\n");
}

/** The first step: findings from a batch of texts, with the quotations checked. */
export function readStep(job: Job): Step<SourceText> {
  const textIds = (batch: SourceText[]) => batch.map((source) => source.id);
  return {
    name: "read",
    textIds,
    prompt: (batch) =>
      job.say("synthesis_read", { answers: listing(job, batch), most: job.options.maxThemes, fields: job.fields }),
    demo: (batch) => demoReading(batch, job.options.tags),
    split(batch) {
      const size = tokensIn(listing(job, batch));
      if (size < SMALLEST_SPLIT_TOKENS) return [];
      const parts = batch.length > 1 ? batch : pieces(batch[0]!, Math.ceil(size / 2));
      return parts.length > 1 ? halves(parts) : [];
    },
    resolve(draft, batch) {
      const idOf = (number = 0) => batch[number - 1]?.id;
      let dropped_quotations = 0;
      const themes = draft.themes.map((theme) => {
        const claims = theme.quotations.map(({ text, answer }) => ({ text, text_id: idOf(answer) }));
        const { quotations, dropped } = checkQuotations(claims, batch);
        dropped_quotations += dropped.length;
        const cited = theme.answers.flatMap((number) => idOf(number) ?? []);
        return countedTheme(job, theme, cited, quotations);
      });
      return { ...draft, themes: leading(job, themes), text_ids: textIds(batch), dropped_quotations };
    },
  };
}
