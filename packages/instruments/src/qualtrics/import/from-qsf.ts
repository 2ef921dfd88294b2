import { checked, InputError, placeholders } from "@sondage/core";
import type { BlockSpec, Instrument } from "../../spec/instrument.ts";
import { blocksSchema, fileSchema, type Question, questionSchema, type Unsupported } from "../qsf.ts";
import { blockIdsIn, follow, nodeOf, type Walk } from "./flow.ts";
import { relax } from "./relax.ts";
import type { Survey } from "./survey.ts";

export interface ImportOptions {
  /** The file's name, for messages. */
  source?: string;
  /**
   * Whether the personas have an attribute, which then stands for the embedded field of that name that the flow does
   * not set. By default they are taken to have all but Qualtrics' own `Q_` fields.
   */
  hasAttribute?: (name: string) => boolean;
}

/** Qualtrics pipes a missing answer as nothing, where we would skip the item. */
function blankIfMissing(blocks: BlockSpec[]): void {
  for (const { stimulus, items } of blocks) {
    for (const item of items) if (placeholders(JSON.stringify([stimulus, item])).length > 0) item.if_missing = "";
  }
}

function leftOver(walk: Walk, questions: Question[]): Unsupported[] {
  const unused = [...walk.definitions.values()].filter(
    ({ ID, Type, BlockElements }) => Type !== "Trash" && BlockElements.length > 0 && !walk.places.has(ID),
  );
  const languages = new Set(questions.flatMap((question) => [...question.Language.keys()]));
  return [
    ...walk.passages
      .filter(({ seen }) => !seen)
      .map(({ where }) => ({ where, message: "The text is left out, since no question follows it." })),
    ...unused.map(({ Description }) => ({
      where: Description,
      message: "The block is left out, since it is not in the flow.",
    })),
    ...(languages.size > 0
      ? [{ where: "Translations", message: `Only the base language is kept, not ${[...languages].join(", ")}.` }]
      : []),
  ];
}

/** An instrument from the parsed JSON of a Qualtrics survey file (.qsf), with all that could not be carried over. */
export function fromQsf(
  json: unknown,
  options: ImportOptions = {},
): { instrument: Instrument; unsupported: Unsupported[] } {
  const { source = "The Qualtrics file", hasAttribute = (name) => !name.startsWith("Q_") } = options;
  const file = fileSchema.safeParse(json).data;
  const elements = (name: string) => file?.SurveyElements.filter(({ Element }) => Element === name) ?? [];
  const [blocks, flow] = [elements("BL")[0], elements("FL")[0]];
  if (!file || !blocks || !flow) {
    throw new InputError(
      `${source} is not a Qualtrics survey file. In Qualtrics, choose Tools, Import/Export, Export survey.`,
    );
  }
  const questions = elements("SQ").map(({ Payload, PrimaryAttribute }) =>
    checked(questionSchema, Payload, `${source}, question ${PrimaryAttribute}`),
  );
  const root = nodeOf(flow.Payload, source);

  const survey: Survey = {
    questions: new Map(questions.map((question) => [question.QuestionID, question])),
    asked: new Map(),
    fields: new Map(),
    variables: {},
    variableOf: new Map(),
    names: new Set(["__proto__"]),
    hasAttribute,
    where: "",
    unsupported: [],
  };
  const definitions = new Map(
    checked(blocksSchema, blocks.Payload, `${source}, blocks`).map((block) => [block.ID, block]),
  );
  const walk: Walk = {
    survey,
    definitions,
    places: new Map(),
    going: true,
    passages: [],
    blocks: [],
    shuffled: [],
    experiments: [],
  };
  for (const id of blockIdsIn(root)) walk.places.set(id, { left: (walk.places.get(id)?.left ?? 0) + 1, reached: [] });
  follow(walk, root, true);
  blankIfMissing(walk.blocks);

  const all = [...survey.unsupported, ...leftOver(walk, questions)];
  const unsupported = [...new Map(all.map((each) => [`${each.where}\n${each.message}`, each])).values()];
  if (walk.blocks.length === 0) {
    const reasons = unsupported.map(({ where, message }) => `\n  ${where}: ${message}`).join("");
    throw new InputError(`${source} has no question that can be asked.${reasons}`);
  }
  const instrument: Instrument = {
    title: file.SurveyEntry.SurveyName.trim() || "Qualtrics survey",
    memory: "full",
    randomize: false,
    ...(Object.keys(survey.variables).length > 0 && { variables: survey.variables }),
    ...(walk.experiments.length > 0 && { experiments: walk.experiments }),
    ...(walk.shuffled.length > 0 && { shuffle_blocks: walk.shuffled }),
    blocks: walk.blocks,
  };
  return { instrument, unsupported: [...unsupported, ...relax(instrument, source)] };
}
