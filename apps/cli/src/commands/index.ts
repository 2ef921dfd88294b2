import type { Command } from "commander";
import { analyze } from "./analyze.ts";
import { archive } from "./archive.ts";
import { batch } from "./batch.ts";
import { chat } from "./chat.ts";
import { code } from "./code.ts";
import { compare } from "./compare.ts";
import { conjoint, maxdiff } from "./conjoint.ts";
import { convert } from "./convert.ts";
import { correct } from "./correct.ts";
import { demo } from "./demo.ts";
import { doctor } from "./doctor.ts";
import { exportCommand } from "./export.ts";
import { init } from "./init.ts";
import { instruments } from "./instruments.ts";
import { materials, reliability } from "./materials.ts";
import { mcpServe } from "./mcp-serve.ts";
import { pack } from "./pack.ts";
import { panel } from "./panel.ts";
import { power } from "./power.ts";
import { prompt } from "./prompt.ts";
import { report } from "./report.ts";
import { run } from "./run.ts";
import { runs } from "./runs.ts";
import { studio } from "./studio.ts";
import { transcript } from "./transcript.ts";
import { worker } from "./worker.ts";

/**
 * In the order that `--help` lists them. Each declares its flags here and imports its libraries inside its action,
 * which keeps `--help` quick.
 */
export const commands: ((program: Command) => void)[] = [
  // One line for each command.
  demo,
  init,
  run,
  runs,
  report,
  exportCommand,
  compare,
  chat,
  archive,
  convert,
  correct,
  power,
  conjoint,
  maxdiff,
  materials,
  reliability,
  transcript,
  code,
  batch,
  worker,
  studio,
  doctor,
  panel,
  prompt,
  pack,
  instruments,
  analyze,
  mcpServe,
];
