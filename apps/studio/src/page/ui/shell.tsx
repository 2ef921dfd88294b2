import { type ReactNode, useEffect } from "react";
import { Link, useLocation } from "wouter";

const mark = new URL("../mark.svg", import.meta.url).href;

interface ShellProps {
  title?: string;
  steps?: ReactNode;
  status?: ReactNode;
  children: ReactNode;
}

export function Shell({ title, steps, status, children }: ShellProps) {
  useEffect(() => {
    document.title = title ? `${title} · Sondage` : "Sondage";
  }, [title]);
  const [page] = useLocation();
  useEffect(() => void (page && scrollTo(0, 0)), [page]);
  return (
    <>
      <header className="masthead">
        <div className="trail">
          <Link href="/" className="brand">
            <img src={mark} alt="" width="24" height="24" />
            Sondage
          </Link>
          {title && <span className="current">{title}</span>}
        </div>
        {steps}
        <div className="status">{status}</div>
      </header>
      <main>{children}</main>
    </>
  );
}

export function PageHead({ title, lead, children }: { title: string; lead?: ReactNode; children?: ReactNode }) {
  return (
    <div className="page-head">
      <div>
        <h1>{title}</h1>
        {lead && <p>{lead}</p>}
      </div>
      {children}
    </div>
  );
}
