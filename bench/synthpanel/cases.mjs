// The files, the commands and the server's script for the side-by-side check.
const personas = [
  {
    name: "Ines Duarte",
    age: 47,
    occupation: "Ferry mechanic",
    background: "Works nights.",
    personality_traits: ["blunt"],
  },
  { name: "Bo Lind", age: 23, occupation: "Student" },
  { name: "Cy Amato", age: 61, occupation: "Florist" },
  { name: "Di Novak", age: 35, occupation: "Nurse" },
  { name: "Ed Marsh", age: 52, occupation: "Driver" },
];

const question = { text: "How do you get to work?" };

const branching = {
  version: 3,
  rounds: [
    {
      name: "opener",
      questions: [question],
      route_when: [{ if: { field: "themes", op: "contains", value: "fare" }, goto: "fares" }, { else: "__end__" }],
    },
    { name: "fares", questions: [{ text: "Is the fare fair?" }] },
  ],
};

const choice = { type: "object", properties: { choice: { type: "string" } }, required: ["choice"] };

export const files = {
  "personas.yaml": JSON.stringify({ name: "Commuters", personas }),
  "branching.yaml": JSON.stringify({ name: "commute", version: 1, description: "Trips", instrument: branching }),
  "plain.yaml": JSON.stringify({ instrument: { questions: [question] } }),
  "survey.yaml": `instrument:
  questions:
    - text: How do you get to {place}?
      follow_ups:
        - Why that way?
        - {text: "Which line?", condition: "response_contains: bus"}
    - text: Would you change?
`,
  "config.yaml": "name: warm\nmodel: gpt-4o-mini\ntemperature: 0.9\n",
  "choice.json": JSON.stringify(choice),
};

const findings = {
  summary: "Most take the bus.",
  themes: ["The fare"],
  agreements: ["It is slow."],
  disagreements: ["Whether to walk."],
  surprises: ["Nobody drives."],
  recommendation: "Ask about fares.",
};

/** synthpanel asks for JSON through a tool, and Sondage through a schema. Both get the same content. */
export function script({ body, schema, text, model }) {
  const tool = body.tools?.[0].function;
  const wanted = tool?.parameters ?? schema;
  const answer = /Ines|Bo Lind/.test(text) || model === "gpt-4o" ? "By bus" : "On foot";
  if (!wanted) return answer;
  const json = JSON.stringify("summary" in wanted.properties ? findings : { choice: answer });
  if (!tool) return json;
  const tool_calls = [{ id: "1", type: "function", function: { name: tool.name, arguments: json } }];
  const choices = [
    { index: 0, finish_reason: "tool_calls", message: { role: "assistant", content: null, tool_calls } },
  ];
  return { body: { id: "1", model, choices, usage: { prompt_tokens: 10, completion_tokens: 10 } } };
}

const model = "gpt-4o-mini";
const json = "--output-format json";
const run = "panel run --personas personas.yaml --instrument";

export const commands = [
  [`--model ${model} ${json} prompt Say hello`],
  [`--model ${model} ${json} ${run} survey.yaml --var place=work --temperature 0.5 --top-p 0.9`],
  [`--model ${model} --output-format ndjson prompt Say hello`],
  [`--model ${model} ${json} ${run} plain.yaml --schema choice.json`],
  [`--model ${model} ${json} ${run} plain.yaml --extract-schema choice.json --no-synthesis`],
  [`--config config.yaml ${json} ${run} plain.yaml`],
  [`${json} ${run} plain.yaml --models ${model}:1,gpt-4o:1`],
  [`${json} ${run} plain.yaml --models ${model},gpt-4o`],
  [`${json} ${run} plain.yaml --models ${model}:3,gpt-4o:1 --blend`],
  [`${json} pack import personas.yaml --id commuters`],
  [`${json} pack list`],
  [`${json} pack show commuters`],
  [`${json} pack export commuters -o out.yaml`],
  [`${json} instruments install branching.yaml`],
  [`${json} instruments list`],
  [`${json} instruments show commute`],
  [`${json} instruments graph branching.yaml --format mermaid`],
  ["analyze RESULT --output json"],
];

export const toolCalls = [
  ["run_panel", { model, personas, questions: [question] }],
  ["run_panel", { model, personas, instrument: branching }],
  ["run_panel", { personas, questions: [question], models: [model, "gpt-4o"] }],
  ["run_quick_poll", { model, personas, question: question.text }],
  ["run_prompt", { model, prompt: "Say hello" }],
  ["save_persona_pack", { name: "Riders", personas, pack_id: "riders" }],
  ["list_persona_packs", {}],
  ["get_persona_pack", { pack_id: "riders" }],
  ["save_instrument_pack", { name: "trips", content: { instrument: branching } }],
  ["list_instrument_packs", {}],
  ["get_instrument_pack", { name: "trips" }],
  ["list_panel_results", {}],
  ["get_panel_result", { result_id: "RESULT" }],
];
