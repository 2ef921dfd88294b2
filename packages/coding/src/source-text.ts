import { InputError } from "@sondage/core";

/** One open answer, turn or document. */
export interface SourceText {
  /** Unique among the texts. It never reaches a prompt. */
  id: string;
  text: string;
  /** Who wrote it. Texts that share this count as one person; without it each text is a person of its own. */
  persona_id?: string;
  /** The question that it answers, shown to the model. */
  question?: string;
}

export const authorOf = (text: SourceText): string => text.persona_id ?? text.id;

export const hasText = ({ text }: SourceText): boolean => text.trim() !== "";

export function checkIds(texts: readonly SourceText[]): void {
  const seen = new Set<string>();
  for (const { id } of texts) {
    if (seen.has(id)) throw new InputError(`Two texts have the id "${id}". Give each text an id of its own.`);
    seen.add(id);
  }
}
