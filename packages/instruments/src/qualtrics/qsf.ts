// The parts of a Qualtrics survey file that we read. Qualtrics publishes no schema, so other keys are passed over.

import { z } from "zod";

/** Qualtrics writes an absent part as null, false, "" or [], and an object keyed 0, 1, 2… as an array. */
const asObject = (value: unknown): unknown => (Array.isArray(value) ? { ...value } : value || {});

const part = <Shape extends z.ZodRawShape>(shape: Shape) => z.preprocess(asObject, z.object(shape));

const keyed = <T>(entry: z.ZodType<T>) =>
  z.preprocess(asObject, z.record(z.string(), entry)).transform((entries) => new Map(Object.entries(entries)));

const list = <T>(entry: z.ZodType<T>) => z.preprocess((value) => Object.values(value || []), z.array(entry));

const text = z.preprocess((value) => (value === false ? "" : String(value ?? "")), z.string());
const flag = text.transform((value) => /^(true|on|1)$/i.test(value));
const number = text.transform((value) => (value.trim() !== "" && Number.isFinite(+value) ? +value : undefined));

/** Logic keeps its terms under the keys "0", "1"…, beside keys such as `Type`. */
const numbered = (value: unknown): unknown[] =>
  Object.entries(value || {}).flatMap(([key, term]) => (/^\d+$/.test(key) ? [term] : []));

const testSchema = z.object({
  LogicType: text,
  LeftOperand: text,
  Operator: text,
  RightOperand: text,
  /** Qualtrics' own spelling. */
  Conjuction: text,
});

const logicSetSchema = z.preprocess(
  (value) => ({ Type: (value as { Type?: unknown } | null)?.Type, tests: numbered(value) }),
  z.object({ Type: text, tests: z.array(testSchema) }),
);

const logicSchema = z.preprocess(numbered, z.array(logicSetSchema));

const choiceSchema = part({
  Display: text,
  TextEntry: flag,
  TextEntryValidation: text,
  ExclusiveAnswer: flag,
  DisplayLogic: logicSchema,
});

const randomizationSchema = part({
  Type: text,
  Advanced: part({
    FixedOrder: list(text),
    RandomizeAll: list(text),
    RandomSubSet: list(text),
    ScaleReversal: list(text),
    Undisplayed: list(text),
  }),
});

/** A matrix calls its rows choices and its columns answers. */
const bodyKeys = {
  QuestionText: text,
  QuestionType: text,
  Selector: text,
  SubSelector: text,
  Choices: keyed(choiceSchema),
  ChoiceOrder: list(text),
  Answers: keyed(choiceSchema),
  AnswerOrder: list(text),
  RecodeValues: keyed(text),
  AnalyzeChoices: keyed(text),
  ChoiceDataExportTags: keyed(text),
};

export const questionSchema = z.object({
  ...bodyKeys,
  QuestionID: text,
  DataExportTag: text,
  QuestionJS: text,
  DisplayLogic: logicSchema,
  InPageDisplayLogic: logicSchema,
  Randomization: randomizationSchema,
  AnswerRandomization: randomizationSchema,
  DynamicChoices: part({ Locator: text }),
  DynamicAnswers: part({ Locator: text }),
  AdditionalQuestions: keyed(z.object(bodyKeys)),
  Labels: keyed(choiceSchema),
  Language: keyed(z.unknown()),
  Configuration: part({ CSSliderMin: number, CSSliderMax: number, NumDecimals: number, StarCount: number }),
  Validation: part({
    Settings: part({
      ForceResponse: text,
      Type: text,
      ContentType: text,
      MinChoices: number,
      MaxChoices: number,
      ChoiceTotal: number,
      ValidNumber: part({ Min: number, Max: number, NumDecimals: number }),
    }),
  }),
});

const skipSchema = z.object({
  Locator: text,
  ChoiceLocator: text,
  Condition: text,
  Value: text,
  SkipToDestination: text,
});

export const blocksSchema = list(
  z.object({
    ID: text,
    Type: text,
    Description: text,
    BlockElements: list(z.object({ QuestionID: text, SkipLogic: list(skipSchema) })),
    Options: part({
      RandomizeQuestions: text,
      Randomization: randomizationSchema,
      Looping: text,
      LoopingOptions: part({ Static: keyed(keyed(text)), Locator: text, Randomization: text }),
    }),
  }),
);

/** One step of the survey flow. The steps within it are checked when they are reached. */
export const stepSchema = z.object({
  Type: text,
  ID: text,
  FlowID: text,
  Description: text,
  Flow: list(z.unknown()),
  BranchLogic: logicSchema,
  SubSet: number,
  EmbeddedData: list(z.object({ Field: text, Type: text, Value: text })),
});

export const fileSchema = z.object({
  SurveyEntry: part({ SurveyName: text }),
  SurveyElements: z.array(z.object({ Element: text, PrimaryAttribute: text, Payload: z.unknown().optional() })),
});

export type Question = z.infer<typeof questionSchema>;
export type Choice = z.infer<typeof choiceSchema>;
export type Randomization = z.infer<typeof randomizationSchema>;
export type Logic = z.infer<typeof logicSchema>;
export type Test = z.infer<typeof testSchema>;
export type Skip = z.infer<typeof skipSchema>;
export type Block = z.infer<typeof blocksSchema>[number];
export type Step = z.infer<typeof stepSchema>;

/** Something that a conversion could not carry over. */
export interface Unsupported {
  /** The question's export tag or the item's id; else the block or step of the flow. */
  where: string;
  /** What was lost, and what stands in its place. */
  message: string;
}
