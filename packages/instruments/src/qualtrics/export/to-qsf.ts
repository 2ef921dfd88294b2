import { checkInstrument } from "../../check.ts";
import type { BlockSpec, Instrument, RoundSpec } from "../../spec/instrument.ts";
import type { Unsupported } from "../qsf.ts";
import { blockSteps, type Jump } from "./block.ts";
import { type Draft, idOf, type Json, randomizer, report, step } from "./draft.ts";
import { assignment } from "./fields.ts";

const [SURVEY, USER, RESPONSE_SET] = [idOf("SV", 1), idOf("UR", 1), idOf("RS", 1)];
const NEVER = "0000-00-00 00:00:00";

function shuffledGroups({ shuffle_blocks: given }: RoundSpec, blocks: BlockSpec[]): string[][] {
  if (!given) return [];
  if (given === true) return [blocks.map(({ id }) => id)];
  return given.every((each) => typeof each === "string") ? [given] : given;
}

function roundSteps(draft: Draft, round: RoundSpec): Json[] {
  draft.where = round.id;
  if (round.route_when) report(draft, "Routing on the whole panel's answers is left out: the rounds follow in order.");
  const blocks = round.blocks ?? [{ id: round.id, items: round.items ?? [] }];
  const jumps: Jump[] = [];
  const steps = new Map(
    blocks.map((block) => [block.id, blockSteps(draft, { shuffle_items: round.shuffle_items, ...block }, jumps)]),
  );
  const order = blocks.map(({ id }) => id);
  for (const group of shuffledGroups(round, blocks)) {
    const ids = order.filter((id) => group.includes(id));
    draft.where = ids.join(", ");
    if (order.indexOf(ids.at(-1)!) - order.indexOf(ids[0]!) >= ids.length)
      report(draft, "These blocks are shuffled side by side, at the place of the first.");
    const elements = ids.map((id) => {
      const Flow = steps.get(id)!.splice(0);
      return Flow.length === 1 ? Flow[0]! : step(draft, "Group", { Description: id, Flow });
    });
    steps.set(ids[0]!, [randomizer(draft, elements, elements.length)]);
  }
  return [...steps.values()].flat();
}

function attributeSteps(draft: Draft): Json[] {
  if (draft.attributes.size === 0) return [];
  draft.where = [...draft.attributes].join(", ");
  report(draft, "These persona attributes become embedded data. Supply them from a contact list or the survey's link.");
  const EmbeddedData = [...draft.attributes].map((Field) => ({
    Description: Field,
    Type: "Recipient",
    Field,
    VariableType: "String",
  }));
  return [step(draft, "EmbeddedData", { EmbeddedData })];
}

function surveyEntry(SurveyName: string): Json {
  return {
    SurveyID: SURVEY,
    SurveyName,
    SurveyDescription: null,
    SurveyOwnerID: USER,
    SurveyBrandID: "sondage",
    DivisionID: null,
    SurveyLanguage: "EN",
    SurveyActiveResponseSet: RESPONSE_SET,
    SurveyStatus: "Inactive",
    SurveyStartDate: NEVER,
    SurveyExpirationDate: NEVER,
    SurveyCreationDate: "2000-01-01 00:00:00",
    CreatorID: USER,
    LastModified: "2000-01-01 00:00:00",
    LastAccessed: NEVER,
    LastActivated: NEVER,
    Deleted: null,
  };
}

const OPTIONS = {
  BackButton: "false",
  SaveAndContinue: "true",
  SurveyProtection: "PublicSurvey",
  BallotBoxStuffingPrevention: "false",
  NoIndex: "Yes",
  SecureResponseFiles: "true",
  SurveyExpiration: "None",
  SurveyTermination: "DefaultMessage",
  Header: "",
  Footer: "",
  ProgressBarDisplay: "None",
  PartialData: "+1 week",
  SkinLibrary: "Qualtrics",
  SkinType: "MQ",
  Skin: "skin1",
  NewScoring: 1,
};

function element(
  Element: string,
  PrimaryAttribute: unknown,
  Payload: unknown,
  SecondaryAttribute: unknown = null,
): Json {
  return { SurveyID: SURVEY, Element, PrimaryAttribute, SecondaryAttribute, TertiaryAttribute: null, Payload };
}

/** An instrument as the JSON of a Qualtrics survey file (.qsf), with all that could not be carried over. */
export function toQsf(instrument: Instrument): { qsf: Json; unsupported: Unsupported[] } {
  checkInstrument(instrument);
  const draft: Draft = {
    instrument,
    questions: [],
    blocks: [],
    targets: new Map(),
    setup: [],
    attributes: new Set(),
    steps: 1,
    where: "experiments",
    unsupported: [],
  };
  const assignments = (instrument.experiments ?? []).flatMap((experiment) => assignment(draft, experiment));
  const opening = [...draft.setup.splice(0), ...assignments];
  const body = (instrument.rounds ?? [{ ...instrument, id: "Questions" }]).flatMap((round) => roundSteps(draft, round));
  const Flow = [...attributeSteps(draft), ...opening, ...body];
  const trash = {
    Type: "Trash",
    Description: "Trash / Unused Questions",
    ID: idOf("BL", draft.blocks.length + 1),
    BlockElements: [],
  };
  const SurveyElements = [
    element("BL", "Survey Blocks", [...draft.blocks, trash]),
    element("FL", "Survey Flow", { Type: "Root", FlowID: "FL_1", Flow, Properties: { Count: draft.steps } }),
    element("SO", "Survey Options", OPTIONS),
    element("RS", RESPONSE_SET, null),
    element("QC", "Survey Question Count", null, String(draft.questions.length)),
    ...draft.questions.map((question) => element("SQ", question.QuestionID, question, question.QuestionDescription)),
  ];
  return {
    qsf: { SurveyEntry: surveyEntry(instrument.title ?? "Survey"), SurveyElements },
    unsupported: draft.unsupported,
  };
}
