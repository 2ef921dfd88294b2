import { mkdirSync } from "node:fs";
import { join, parse } from "node:path";
import { InputError } from "@sondage/core";
import { type CatalogOptions, doctor, listProviders } from "@sondage/llm";
import { isQsf, listPersonaPacks, studyFromQsf, templateNamed, templates, writeTemplate } from "@sondage/study";
import { replaceFile } from "@sondage/tables";
import { Hono } from "hono";
import type { Jobs } from "../jobs.ts";
import { type Listing, listWorkspace } from "../listing.ts";
import { isStudyName, MAX_STUDY_BYTES } from "../study-files.ts";
import { freePath, type Workspace } from "../workspace.ts";
import { atMost, parameter } from "./request.ts";

export interface Overview extends Listing {
  folder: string;
  templates: { name: string; description: string }[];
  /** Some provider has a key or an address. */
  keyed: boolean;
}

export interface ModelChoices {
  /** Each provider that is set up, with its aliases and then the models that it lists. */
  providers: { name: string; models: string[]; problem?: string }[];
  /** The variables that would set up the others. */
  variables: string[];
}

export interface Pack {
  id: string;
  name: string;
  description: string;
  /** Absent for a pack from which any number can be drawn. */
  size?: number;
}

const US_ADULTS: Pack = {
  id: "us-adults",
  name: "US adults",
  description: "Any number of personas, generated to resemble US adults in 2016.",
};

async function modelChoices(catalog: CatalogOptions): Promise<ModelChoices> {
  const { providers, aliases } = await doctor(catalog);
  const aliasesOf = (provider: string) =>
    Object.keys(aliases).filter((name) => aliases[name]!.startsWith(`${provider}:`));
  return {
    providers: providers
      .filter(({ configured }) => configured)
      .map(({ provider, models, state, message, key_variable }) => ({
        name: provider,
        models: [...(key_variable ? aliasesOf(provider) : []), ...models.toSorted().map((id) => `${provider}:${id}`)],
        problem: state === "failed" ? message : undefined,
      })),
    variables: providers.flatMap((each) => (each.configured || each.local ? [] : each.key_variables.slice(0, 1))),
  };
}

/** What the workspace holds, and new studies. Each gets a folder of its own, for its files and runs. */
export function workspaceRoutes(workspace: Workspace, jobs: Jobs, catalog: CatalogOptions): Hono {
  function newFolder(name: string): string {
    const folder = freePath(workspace.root, name);
    mkdirSync(folder);
    return folder;
  }

  return new Hono()
    .get("/", async (c) =>
      c.json<Overview>({
        ...(await listWorkspace(workspace, jobs)),
        folder: workspace.root,
        templates: [...templates].map(([name, { description }]) => ({ name, description })),
        keyed: (await listProviders(catalog)).some(({ configured }) => configured),
      }),
    )
    .get("/models", async (c) => c.json(await modelChoices(catalog)))
    .get("/packs", async (c) => {
      const packs = await listPersonaPacks(catalog.env);
      return c.json<Pack[]>([
        US_ADULTS,
        ...packs.map(({ id, name, description, persona_count }) => ({ id, name, description, size: persona_count })),
      ]);
    })
    .post("/template", async (c) => {
      const name = parameter(c, "name");
      const [path] = await writeTemplate(templateNamed(name), join(newFolder(name), "study.yaml"));
      return c.json({ study: workspace.name(path!) });
    })
    .post("/import", atMost(MAX_STUDY_BYTES, "Choose a study file or a Qualtrics survey."), async (c) => {
      const name = parameter(c, "name");
      if (!isStudyName(name) && !isQsf(name)) {
        throw new InputError("Choose a study file (.yaml or .json) or a Qualtrics survey (.qsf).");
      }
      const { name: stem, ext } = parse(name);
      const content = isQsf(name) ? studyFromQsf(await c.req.text(), name) : new Uint8Array(await c.req.arrayBuffer());
      const path = join(newFolder(stem), isQsf(name) ? "study.yaml" : `study${ext}`);
      await replaceFile(path, content);
      return c.json({ study: workspace.name(path) });
    });
}
