import { counted, DEMO, modelName, type Request } from "@sondage/core";
import type { ModelUse } from "@sondage/llm";
import type { Block, Section } from "./document.ts";
import { formatCount } from "./format.ts";
import { requestBlock } from "./run.ts";

/** Records of real people, or what may be, that a run holds. */
export interface HumanData {
  description: string;
  /** Some of it went into prompts. */
  sent: boolean;
}

/** What only a kind of study can say about its use of models. Each is whole sentences. */
export interface Disclosure {
  purpose: string;
  /** What a request carried of earlier ones. */
  memory: string;
  /** How the output was checked against people; `null` if it was not. */
  validation: string | null;
  /** How replies became numbers. */
  processing: string;
  human_data: HumanData[];
}

/** The provider's own API, a server on the author's machine, or an address that the author set. */
export type Access = "hosted" | "local" | "custom";

export interface MethodsFacts extends Disclosure {
  version: string;
  seed: number;
  plugins: string[];
  /** By provider. */
  access: Record<string, Access>;
  used: ModelUse[];
  /** As `countsText` words them. */
  answers: string;
  /** Paid replies that the results do not rest on. */
  unused: number;
  /** Prompt templates, by package and name. */
  prompts: Record<string, Record<string, string>>;
  sample?: Request;
}

/** One item of the GUIDE-LLM checklist. */
export interface MethodsItem {
  code: string;
  topic: string;
  /** What the journal shows. */
  recorded: string | null;
  /** What only the author can add. */
  ask: string | null;
}

function modelText(use: ModelUse): string {
  const days = [...new Set([use.first, use.last].map((time) => time.slice(0, 10)))];
  const when = days.length === 1 ? `on ${days[0]}` : `from ${days.join(" to ")}`;
  const served = use.served_models.length > 0 ? `, served as ${use.served_models.join(" and ")},` : "";
  return `${modelName(use)}${served} gave ${counted(use.calls, "reply", "replies")} ${when} (UTC).`;
}

const ACCESS: Record<Access, string> = {
  hosted: "through the provider's API",
  local: "through the API of a self-hosted server",
  custom: "through an API at an address that the author set",
};

function accessText(use: ModelUse, access: MethodsFacts["access"]): string {
  if (use.provider === DEMO) return `${modelName(use)} is a simulation within Sondage, and no language model.`;
  return `${modelName(use)} was called ${ACCESS[access[use.provider] ?? "custom"]}.`;
}

function valuesText(values: (string | number | null)[]): string {
  const numbers = values.filter((value) => typeof value === "number").sort((a, b) => a - b);
  const given = numbers.length > 3 ? [`${numbers[0]} to ${numbers.at(-1)}`] : numbers;
  const others = values.filter((value) => typeof value !== "number").map((value) => value ?? "unset");
  return [...given, ...others].join(" or ");
}

function settingsText(use: ModelUse): string {
  const sent = Object.entries(use.settings).map(([name, values]) => `${name} ${valuesText(values)}`);
  if (sent.length === 0) return `No setting was sent to ${modelName(use)}.`;
  const rest = use.settings.temperature ? "Other settings" : "The temperature and other settings";
  return `Sent to ${modelName(use)}: ${sent.join("; ")}. ${rest} were left at the provider's defaults.`;
}

function dataText(data: HumanData[]): string {
  if (data.length === 0) return "The study read no file of individual people's records.";
  return data.map(({ description, sent }) => `${description} (${sent ? "used in prompts" : "never sent"}).`).join(" ");
}

/** The 14 items of GUIDE-LLM 1.0, as far as a journal can answer them. */
export function methodsItems(facts: MethodsFacts): MethodsItem[] {
  const { used, access, plugins, unused, validation } = facts;
  const each = (text: (use: ModelUse) => string): string => used.map(text).join(" ") || "No model has answered yet.";
  const ownServer = used.some(({ provider }) => provider !== DEMO && access[provider] !== "hosted");
  const others = `The journal holds ${formatCount(unused)} further paid ${unused === 1 ? "reply" : "replies"} that the results do not use, such as those to earlier versions of the study or in chats.`;
  const items: [code: string, topic: string, recorded: string | null, ask?: string | false][] = [
    ["A.1", "Purpose", facts.purpose, "State the research question, and why a model was used for it."],
    [
      "A.2",
      "Automation",
      "Requests were sent, and replies read and analysed, by program. No person edited a reply.",
      "Say whether anyone reviewed the output.",
    ],
    [
      "B.1",
      "Model and date",
      each(modelText),
      ownServer && "Give the size, source and quantisation of the model behind your server.",
    ],
    ["B.2", "Access", each((use) => accessText(use, access))],
    ["B.3", "Settings", `${each(settingsText)} Draws and orders within Sondage used the seed ${facts.seed}.`],
    [
      "B.4",
      "Customisation",
      `No tools or retrieval were offered to a model.${plugins.length > 0 ? ` Plugins loaded: ${plugins.join(", ")}.` : ""}`,
      "Say whether any model was fine-tuned.",
    ],
    ["B.5", "Memory", `${facts.memory} No memory feature of a provider was used.`],
    [
      "C.1",
      "Prompts",
      "The journal (run.sqlite) holds every request word for word. The templates are in the HTML and Markdown forms of this statement.",
    ],
    [
      "C.2",
      "System instructions",
      "The journal holds each request's system message, and those forms show one request as it was sent.",
    ],
    [
      "D.1",
      "Personal data",
      dataText(facts.human_data),
      facts.human_data.length > 0 && "State the consent, ethical approval and provider's terms that cover these data.",
    ],
    [
      "E.1",
      "Human validation",
      validation ?? "This run did not check the output against people.",
      validation ? "Describe those people, and how they were recruited." : "Report any check that was made elsewhere.",
    ],
    [
      "E.2",
      "Post-processing",
      [facts.processing, `Answers: ${facts.answers}.`, ...(unused > 0 ? [others] : [])].join(" "),
    ],
    [
      "F.1",
      "Code",
      `The run began under Sondage ${facts.version}. "sondage archive" writes a bundle that reproduces it offline.`,
      "Say where the bundle is deposited.",
    ],
    ["G.1", "Interests", null, "Declare funding and competing interests."],
  ];
  return items.map(([code, topic, recorded, ask]) => ({ code, topic, recorded, ask: ask || null }));
}

export function methodsSection(facts: MethodsFacts): Section {
  const rows = methodsItems(facts).map(({ code, topic, recorded, ask }) => [
    `${code} ${topic}`,
    recorded ?? "",
    ask ?? "",
  ]);
  const templates = Object.entries(facts.prompts).flatMap(([group, prompts]) =>
    Object.entries(prompts).map(([name, text]) => `[${group}.${name}]\n${text}`),
  );
  const blocks: Block[] = [
    { type: "table", columns: ["Item", "From the journal", "For the author to add"], rows },
    {
      type: "details",
      title: "The prompt templates of this kind of study",
      blocks: [{ type: "verbatim", text: templates.join("\n\n") }],
    },
  ];
  if (facts.sample)
    blocks.push({ type: "details", title: "One request as sent", blocks: [requestBlock(facts.sample)] });
  return {
    title: "Methods statement",
    note: "The items of the GUIDE-LLM 1.0 reporting checklist (llm-checklist.com), for a paper's appendix.",
    detail: true,
    blocks,
  };
}
