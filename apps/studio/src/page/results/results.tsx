import type { ReactNode } from "react";
import { Link, useLocation, useSearchParams } from "wouter";
import type { ReportView, RunView } from "../../server/routes/results.ts";
import { address, useApi } from "../api.ts";
import { Failure, ReportHtml, Waiting } from "../ui/parts.tsx";
import { PageHead } from "../ui/shell.tsx";
import { when } from "../ui/text.ts";
import { Answers } from "./answers.tsx";
import { Downloads } from "./downloads.tsx";
import { Subgroups } from "./subgroups.tsx";

export interface TabProps {
  /** Names the run, and the state of it that is being read. */
  at: { run: string; ended_at: string };
  view: RunView;
}

function Report({ at }: TabProps) {
  const { data, error } = useApi<ReportView>(address("/results/report", at), {
    keepPreviousData: false,
    revalidateIfStale: false,
  });
  if (error) return <Failure error={error} />;
  return data ? <ReportHtml html={data.html} /> : <Waiting>Analysing…</Waiting>;
}

interface ResultsProps {
  run: string;
  /** Changes when the run has been analysed again. */
  stamp?: string;
  /** The form for human data, where the study file is at hand. */
  people?: ReactNode;
  children?: ReactNode;
}

export function Results({ run, stamp, people, children }: ResultsProps) {
  const { data: view, error } = useApi<RunView>(address("/results", { run, stamp }), { keepPreviousData: false });
  const [path] = useLocation();
  const [query] = useSearchParams();
  if (!view) return <Failure error={error} />;
  const props = { view, at: { run, ended_at: view.ended_at } };
  const tabs = [
    { id: "report", name: "Report", content: <Report {...props} /> },
    ...(view.splits ? [{ id: "subgroups", name: "Subgroups", content: <Subgroups {...props} /> }] : []),
    { id: "answers", name: "Answers", content: <Answers {...props} /> },
    ...(people ? [{ id: "people", name: "Human data", content: people }] : []),
    { id: "downloads", name: "Downloads", content: <Downloads {...props} /> },
  ];
  const current = tabs.find(({ id }) => id === query.get("tab")) ?? tabs[0]!;
  return (
    <div className="reading">
      <PageHead title={view.title} lead={`${view.label} · ${view.models.join(", ")} · ${when(view.ended_at)}`}>
        {children}
      </PageHead>
      <nav className="tabs" aria-label="Results">
        {tabs.map(({ id, name }) => (
          <Link
            key={id}
            href={address(path, { ...Object.fromEntries(query), tab: id })}
            aria-current={id === current.id ? "page" : undefined}
          >
            {name}
          </Link>
        ))}
      </nav>
      {view.notice && <p className="marked">{view.notice}</p>}
      {current.content}
    </div>
  );
}
