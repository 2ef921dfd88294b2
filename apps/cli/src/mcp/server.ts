import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { formatCost } from "@sondage/report";
import { version } from "../../package.json";
import { addPanelTools } from "./panel-tools.ts";
import { addPrompts } from "./prompts.ts";
import type { ServerSettings } from "./settings.ts";
import { addResources, addStoreTools } from "./store-tools.ts";
import { addStudyTools } from "./study-tools.ts";

function serverFor(settings: ServerSettings): McpServer {
  const instructions =
    "Sondage tries a study on language-model personas. Its answers are synthetic: never report them as people's. " +
    "For an open interview, use run_panel. For shares with intervals, experiments, conjoints or focus groups, use " +
    `get_study_template, forecast_study and run_study. One tool call spends at most ${formatCost(settings.maxCost)}, ` +
    `and makes at most ${settings.maxCalls} model calls where a price is unknown. A study must name its model; the user's ` +
    `default is ${settings.model}.`;
  // Hosts that were set up for synthpanel know the server by that name.
  const server = new McpServer({ name: "synthpanel", title: "Sondage", version }, { instructions });
  addPanelTools(server, settings);
  addStoreTools(server);
  addStudyTools(server, settings);
  addResources(server);
  addPrompts(server);
  return server;
}

/** Serves on standard input and output until the client leaves. */
export function serve(settings: ServerSettings): void {
  serveStdio(() => serverFor(settings));
}
