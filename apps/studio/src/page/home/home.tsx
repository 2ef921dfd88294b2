import { ChartBar, Columns2, FileText, ListChecks, type LucideIcon, MessagesSquare, Scale } from "lucide-react";
import { Link, useLocation } from "wouter";
import type { StudyEntry } from "../../server/listing.ts";
import type { Overview } from "../../server/routes/workspace.ts";
import { address, send, useAction, useApi } from "../api.ts";
import { useIsStuck } from "../editor/open-file.ts";
import { stepLink } from "../links.ts";
import { Cautions, Failure, FileButton, Note } from "../ui/parts.tsx";
import { PageHead, Shell } from "../ui/shell.tsx";
import { sentence, when } from "../ui/text.ts";
import { Runs } from "./runs.tsx";

const POLL_MS = 2000;

const LOOKS: Record<string, { icon: LucideIcon; title?: string }> = {
  survey: { icon: ListChecks },
  benchmark: { icon: Scale, title: "Benchmarked survey" },
  conjoint: { icon: Columns2 },
  maxdiff: { icon: ChartBar, title: "MaxDiff" },
  materials: { icon: FileText },
  "focus-group": { icon: MessagesSquare },
};

function KindIcon({ name }: { name: string }) {
  const Icon = LOOKS[name]?.icon ?? ListChecks;
  return (
    <span className="emblem">
      <Icon />
    </span>
  );
}

function Unsaved({ study }: { study: string }) {
  return useIsStuck(study) && <span className="badge bad">Edits not saved</span>;
}

function Studies({ studies }: { studies: StudyEntry[] }) {
  return (
    <section>
      <h2>Your studies</h2>
      <ul className="rows">
        {studies.map(({ name, title, kind, changed_at, running }) => (
          <li key={name}>
            <KindIcon name={kind} />
            <Link href={stepLink(name, running ? "run" : "design")} className="row-link">
              <strong>{title}</strong>
              <span>
                {sentence(kind)} · {name}
              </span>
            </Link>
            <Unsaved study={name} />
            {running && <span className="badge good">Running</span>}
            <span className="aside">{when(changed_at)}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function Home() {
  const { data, error } = useApi<Overview>("/workspace", {
    revalidateOnFocus: true,
    refreshInterval: (latest) => (latest?.studies.some(({ running }) => running) ? POLL_MS : 0),
  });
  const [, navigate] = useLocation();
  const creation = useAction();
  const create = (how: string, name: string, file?: File) =>
    creation.act(async () => {
      const { study } = await send<{ study: string }>(address(`/workspace/${how}`, { name }), file);
      navigate(stepLink(study, "design"));
    });

  return (
    <Shell status={data && <span title={data.folder}>Folder: {data.folder.split(/[\\/]/).at(-1)}</span>}>
      <div className="page">
        <PageHead
          title="Try a study before you field it"
          lead="Put it to language-model personas first, and learn how far to trust what they say."
        />
        <Failure error={error ?? creation.error} />
        {data && (
          <>
            {!data.keyed && (
              <Note tone="caution" title="No model key is set, so studies run on the demo model">
                Everything works, but its answers are made up. They are marked as simulated on screen and in every
                download.
              </Note>
            )}
            {data.studies.length > 0 && <Studies studies={data.studies} />}
            <section>
              <div className="section-head">
                <h2>Start a study</h2>
                <FileButton
                  accept=".yaml,.yml,.json,.qsf"
                  busy={creation.busy}
                  onFile={(file) => create("import", file.name, file)}
                >
                  Import a study or Qualtrics file
                </FileButton>
              </div>
              <div className="templates">
                {data.templates.map(({ name, description }) => (
                  <button key={name} type="button" onClick={() => create("template", name)}>
                    <KindIcon name={name} />
                    <strong>{LOOKS[name]?.title ?? sentence(name)}</strong>
                    <span>{description}</span>
                  </button>
                ))}
              </div>
            </section>
            {data.runs.length > 0 && <Runs runs={data.runs} />}
            <Cautions warnings={data.warnings} />
          </>
        )}
      </div>
    </Shell>
  );
}
