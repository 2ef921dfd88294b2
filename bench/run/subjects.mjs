// Each program under test, given the same people and questions. `prepare` writes its files and returns its command,
// and `answers` counts the usable answers that it saved.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { rootCertificates } from "node:tls";
import { fileURLToPath } from "node:url";

export const MODEL = "gpt-4o-mini";
export const OPTIONS = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"];
export const ITEMS = [
  "a four-day work week",
  "more bus lanes",
  "a tax on sugar",
  "longer library hours",
  "a ban on cars downtown",
  "free school meals",
  "a higher minimum wage",
  "more street lighting",
  "a charge for plastic bags",
  "rent control",
].map((topic) => `My town would benefit from ${topic}.`);

const JOBS = ["nurse", "welder", "teacher", "farmer", "accountant", "bus driver", "cook"];
const LIFE = "rents a flat near the river, cares for an elderly parent, follows local news, and spends most weekends";

export function people(count) {
  return Array.from({ length: count }, (_, index) => ({
    name: `Resident ${index + 1}`,
    age: 18 + ((index * 7) % 60),
    occupation: JOBS[index % JOBS.length],
    background: `Has lived at number ${index + 1} for years, ${LIFE} with friends outdoors.`.slice(0, 150),
  }));
}

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const CLI = here("../../apps/cli/dist/index.js");
const readIfThere = (path) => (existsSync(path) ? readFileSync(path, "utf8") : "");

function write(folder, name, value) {
  writeFileSync(join(folder, name), typeof value === "string" ? value : JSON.stringify(value));
  return join(folder, name);
}

const scriptInput = (folder, personas) =>
  write(folder, "input.json", { model: MODEL, personas, items: ITEMS, options: OPTIONS });

export const sondage = {
  name: "Sondage",
  prepare(folder, personas, url, instrument = {}) {
    const items = ITEMS.map((text, index) => ({ id: `q${index + 1}`, type: "likert", text, options: OPTIONS }));
    write(folder, "people.json", personas);
    const panel = { personas: "people.json", template: "{name}, {age}, {occupation}. {background}" };
    const study = write(folder, "study.json", { seed: 110, model: MODEL, panel, instrument: { items, ...instrument } });
    const command = [process.execPath, CLI, "run", study, "--yes"];
    return { command, env: { OPENAI_BASE_URL: url } };
  },
  answers: (folder) => JSON.parse(readIfThere(join(folder, "study.run/summary.json")) || "{}").counts?.valid ?? 0,
};

export const bareSdk = {
  name: "Bare SDK",
  prepare: (folder, personas, url) => ({
    command: [process.execPath, here("bare-sdk.mjs"), scriptInput(folder, personas)],
    env: { OPENAI_BASE_URL: `${url}/v1` },
  }),
  answers: (_, stdout) => Number(stdout),
};

function synthpanel(venv, name, oneCertificate) {
  return {
    name,
    peer: !oneCertificate,
    prepare(folder, personas, url) {
      const questions = ITEMS.map((text) => ({ text: `${text} Answer with one of: ${OPTIONS.join(", ")}.` }));
      const files = [
        ...["--personas", write(folder, "people.yaml", { personas })],
        ...["--instrument", write(folder, "items.yaml", { instrument: { questions } })],
      ];
      const globals = ["--model", MODEL, "--output-format", "json"];
      const env = { OPENAI_BASE_URL: url };
      // Most of its CPU goes on loading the system's certificates for each request.
      if (oneCertificate) env.SSL_CERT_FILE = write(folder, "one.pem", rootCertificates[0]);
      return { command: [resolve(venv, "bin/althing"), ...globals, "panel", "run", ...files, "--no-synthesis"], env };
    },
    answers(_, stdout) {
      const results = JSON.parse(stdout || "{}").rounds?.[0].results ?? [];
      return results.flatMap(({ responses }) => responses).filter(({ response }) => OPTIONS.includes(response)).length;
    },
  };
}

function edsl(venv) {
  return {
    name: "EDSL",
    peer: true,
    prepare: (folder, personas, url) => ({
      command: [resolve(venv, "bin/python"), here("edsl_survey.py"), scriptInput(folder, personas)],
      env: {
        OPENAI_BASE_URL: `${url}/v1`,
        EXPECTED_PARROT_URL: url.replace("http:", "https:"),
        EDSL_FETCH_TOKEN_PRICES: "False",
        EDSL_DISABLE_VERSION_CHECK: "1",
      },
    }),
    answers: (folder) => Number(readIfThere(join(folder, "answered.txt"))),
  };
}

export const peersIn = (venv) => [
  synthpanel(venv, "synthpanel", false),
  synthpanel(venv, "synthpanel, one certificate", true),
  edsl(venv),
];
