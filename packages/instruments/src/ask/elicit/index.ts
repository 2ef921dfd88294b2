import type { Elicit } from "../../spec/item.ts";
import { oneAnswer } from "./answer.ts";
import { statedDistribution } from "./distribution.ts";
import type { Elicitation } from "./elicitation.ts";
import { firstTokenChances } from "./logprobs.ts";
import { similarityRating } from "./similarity.ts";

export const elicitations: Record<Elicit, Elicitation> = {
  answer: oneAnswer,
  distribution: statedDistribution,
  logprobs: firstTokenChances,
  similarity: similarityRating,
};
