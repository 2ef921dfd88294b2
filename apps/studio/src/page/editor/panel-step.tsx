import { useState } from "react";
import type { PanelView } from "../../server/check.ts";
import type { Pack } from "../../server/routes/workspace.ts";
import { useApi } from "../api.ts";
import { idOf, useForm } from "../form/context.ts";
import { Group } from "../form/group.tsx";
import { Problems } from "../form/inputs.tsx";
import { Cautions, Labelled, Note, Pager, ReportHtml, Segments } from "../ui/parts.tsx";
import { PageHead } from "../ui/shell.tsx";
import { ProblemList } from "./problem-list.tsx";
import type { StepProps } from "./steps.ts";

const TABLE_KEYS = ["columns", "answers", "questions", "weights", "id", "rows", "where"];
const USUAL_SIZE = 50;

interface Source {
  name: string;
  /** What the panel becomes when this source is chosen. */
  start(n: unknown): object;
  usual: string[];
  /** Keys that only some sources take. */
  keys: string[];
}

const SOURCES = {
  margins: {
    name: "Shares",
    start: (n) => ({ n, margins: { age: { younger: 0.5, older: 0.5 } } }),
    usual: ["n", "margins", "template"],
    keys: ["margins", "quotas"],
  },
  data: {
    name: "Your data",
    start: (n) => ({ n, data: "" }),
    usual: ["data", "n", "columns", "weights", "template"],
    keys: ["data", ...TABLE_KEYS],
  },
  pack: { name: "A pack", start: (n) => ({ n, personas: "us-adults" }), usual: ["n"], keys: TABLE_KEYS },
  personas: {
    name: "Your words",
    start: () => ({ personas: ["A nurse of 34 who works nights.", "A retired printer of 76."] }),
    usual: ["personas"],
    keys: ["personas", ...TABLE_KEYS],
  },
  audience: {
    name: "A model",
    start: (n) => ({ n, audience: "" }),
    usual: ["audience", "n"],
    keys: ["audience"],
  },
} satisfies Record<string, Source>;

type SourceName = keyof typeof SOURCES;

function PackField({ packs }: { packs: Pack[] }) {
  const { draft, write } = useForm();
  const path = ["panel", "personas"];
  const chosen = packs.find(({ id }) => id === draft.get(path));
  function choose({ id, size }: Pack): void {
    const named = draft.with(draft.set(path, id));
    // A pack of set people is used whole. One that is drawn from needs a number.
    write(size ? named.remove(["panel", "n"]) : named.set(["panel", "n"], named.get(["panel", "n"]) ?? USUAL_SIZE));
  }
  return (
    <Labelled id={idOf(path)} label="Pack">
      <select id={idOf(path)} value={chosen?.id} onChange={({ target }) => choose(packs[target.selectedIndex]!)}>
        {packs.map(({ id, name, size }) => (
          <option key={id} value={id}>
            {name}
            {size && ` (${size})`}
          </option>
        ))}
      </select>
      <Problems path={path} />
      <p className="help">{chosen?.description}</p>
    </Labelled>
  );
}

function PanelPreview({ panel }: { panel: PanelView }) {
  const [chosen, setChosen] = useState(0);
  const index = chosen < panel.personas.length ? chosen : 0;
  return (
    <>
      <Cautions warnings={panel.warnings} />
      <section className="card" aria-label="Sample personas">
        <div className="section-head">
          <h2>A sample persona</h2>
          <Pager what="persona" index={index} length={panel.personas.length} onChange={setChosen} />
        </div>
        <p className="persona">{panel.personas[index]}</p>
      </section>
      <section className="card" aria-label="Composition">
        <h2>Composition</h2>
        <p className="help">{panel.description}</p>
        <ReportHtml html={panel.chart} />
      </section>
    </>
  );
}

export function PanelStep({ schema, check, sound, next }: StepProps) {
  const { draft, write } = useForm();
  const packs = useApi<Pack[]>("/workspace/packs").data;
  // Looking at another source and coming back loses nothing.
  const [left, setLeft] = useState<Partial<Record<SourceName, unknown>>>({});
  const keys = draft.keys(["panel"]);
  const isPack = packs?.some(({ id }) => id === draft.get(["panel", "personas"]));
  const source = (isPack ? "pack" : keys.find((key) => key in SOURCES)) as SourceName | undefined;
  const particular = Object.values(SOURCES).flatMap((each) => each.keys);
  const own: Source = SOURCES[source ?? "margins"];

  function choose(next: SourceName): void {
    if (next === source) return;
    if (source) setLeft({ ...left, [source]: draft.copy(["panel"]) });
    write(draft.set(["panel"], left[next] ?? SOURCES[next].start(draft.get(["panel", "n"]) ?? USUAL_SIZE)));
  }

  return (
    <div className="split">
      <div>
        <PageHead title="Panel" lead="Who answers. Choose where the personas come from." />
        <Segments
          label="Source of the personas"
          options={Object.fromEntries(Object.entries(SOURCES).map(([key, { name }]) => [key, name]))}
          value={source ?? ""}
          onChange={(next) => choose(next as SourceName)}
        />
        {source === "pack" && <PackField packs={packs!} />}
        {packs && keys.length > 0 && (
          <Group
            key={source}
            schema={{ ...schema.properties!.panel, required: source && !isPack ? [source] : [] }}
            path={["panel"]}
            label="the panel"
            usual={own.usual}
            only={(key) =>
              !(isPack && key === "personas") &&
              (keys.includes(key) || own.keys.includes(key) || !particular.includes(key))
            }
          />
        )}
        {keys.length === 0 && <p className="help">{schema.properties!.panel!.description}</p>}
        {next}
      </div>
      <div className="beside">
        <ProblemList />
        {check?.panel && <PanelPreview panel={check.panel} />}
        {sound && !check?.panel && <Note>The model writes these personas when the study runs.</Note>}
      </div>
    </div>
  );
}
