import { randomBytes } from "node:crypto";
import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { createAdaptorServer, type HttpBindings } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { InputError, isInputError } from "@sondage/core";
import type { CatalogOptions } from "@sondage/llm";
import { reportStyles } from "@sondage/report";
import { describeKind } from "@sondage/study";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { lockedHeaders, ownOriginOnly, tokenRequired } from "./guard.ts";
import { Jobs } from "./jobs.ts";
import { Readings } from "./readings.ts";
import { resultRoutes } from "./routes/results.ts";
import { runRoutes } from "./routes/run.ts";
import { studyRoutes } from "./routes/study.ts";
import { workspaceRoutes } from "./routes/workspace.ts";
import { Workspace } from "./workspace.ts";

const LOOPBACK = "127.0.0.1";
/** The built page lies beside the built server. */
const PAGE = fileURLToPath(new URL("page", import.meta.url));

export interface StudioOptions extends CatalogOptions {
  /** The folder of studies and runs. No path may lead outside it. Default: the working folder. */
  workspace?: string;
  /** Default: any free port. */
  port?: number;
}

export interface Studio {
  /** The address to open. It holds this launch's token. */
  url: string;
  /** Stops any run, waits until its answers are saved, and stops listening. */
  close(): Promise<void>;
}

function studioApp(
  workspace: Workspace,
  jobs: Jobs,
  readings: Readings,
  catalog: CatalogOptions,
  token: string,
): Hono<{ Bindings: HttpBindings }> {
  const api = new Hono()
    .use(tokenRequired(token))
    .route("/workspace", workspaceRoutes(workspace, jobs, catalog))
    .route("/study", studyRoutes(workspace, catalog))
    .route("/run", runRoutes(workspace, jobs, catalog))
    .route("/results", resultRoutes(workspace, readings))
    .all("*", (c) => c.text("There is no such address.", 404));
  return new Hono<{ Bindings: HttpBindings }>()
    .use(ownOriginOnly, lockedHeaders)
    .route("/api", api)
    .get("/report.css", (c) => c.body(reportStyles, 200, { "content-type": "text/css" }))
    .get("/assets/*", serveStatic({ root: PAGE }))
    .get("*", serveStatic({ root: PAGE, path: "index.html" }))
    .onError((error, c) => {
      if (error instanceof HTTPException) return error.getResponse();
      return c.text(workspace.explain(error), isInputError(error) ? 400 : 500);
    });
}

/** Serves the studio to this machine alone. */
export async function startStudio({ workspace = ".", port = 0, ...catalog }: StudioOptions = {}): Promise<Studio> {
  const token = randomBytes(24).toString("base64url");
  const folder = new Workspace(workspace);
  const readings = new Readings();
  const jobs = new Jobs(folder, readings);
  const server = createAdaptorServer({
    fetch: studioApp(folder, jobs, readings, catalog, token).fetch,
    // The providers' SDKs share this process, and need the real Request and Response.
    overrideGlobalObjects: false,
    // After a long analysis, an idle connection's timer would fire before the request that waits on it is read.
    serverOptions: { keepAliveTimeout: 0 },
  }) as Server;
  await once(server.listen(port, LOOPBACK), "listening").catch((cause) => {
    throw new InputError(`Port ${port} is taken or not allowed. Name another with --port, or leave it out.`, { cause });
  });
  // Loads the commonest kind while the browser is still opening.
  void describeKind("survey");
  return {
    // A fragment is never sent in a request, so the token reaches no log.
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/#token=${token}`,
    async close() {
      server.close();
      await jobs.stopAll();
      server.closeAllConnections();
    },
  };
}
