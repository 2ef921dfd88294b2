import { Download } from "lucide-react";
import { type ApiError, address, download, useAction } from "../api.ts";
import { Failure, Note } from "../ui/parts.tsx";
import { sentence } from "../ui/text.ts";
import type { TabProps } from "./results.tsx";

const DOCUMENT = { html: "Web page", md: "Markdown" };
const TABLE = { csv: "CSV", xlsx: "Excel", sav: "SPSS", parquet: "Parquet", json: "JSON", "codebook.csv": "Codebook" };

interface Offer {
  name: string;
  about?: string;
  formats: Record<string, string>;
  what: string;
  table?: string;
}

const DOCUMENTS: Offer[] = [
  { name: "Report", about: "To read or pass on", what: "report", formats: DOCUMENT },
  { name: "Methods statement", about: "What a paper must disclose", what: "methods", formats: DOCUMENT },
  { name: "Summary", about: "Every estimate, with its interval", what: "summary", formats: { json: "JSON" } },
  {
    name: "Replication bundle",
    about: "Gives the same numbers again, offline",
    what: "replication",
    formats: { zip: "Zip" },
  },
];

function Row({ run, name, about, formats, what, table }: Offer & { run: string }) {
  const { busy, error, act } = useAction();
  const fetch = (format: string, confirmed?: string) =>
    act(() => download(address("/results/download", { run, what, table, format, confirmed })));
  return (
    <li aria-busy={busy}>
      <div className="row-link">
        <strong>{name}</strong>
        <span>{busy ? "Preparing the file…" : about}</span>
      </div>
      <div className="inline">
        {Object.entries(formats).map(([format, label]) => (
          <button
            key={format}
            type="button"
            className="button small"
            aria-label={`${name}: ${label}`}
            onClick={() => fetch(format)}
          >
            <Download /> {label}
          </button>
        ))}
      </div>
      {(error as ApiError)?.status === 428 ? (
        <Note tone="caution" title="The bundle would hold data on real respondents">
          {error!.message}
          <div className="inline">
            <button type="button" className="button" onClick={() => fetch("zip", "true")}>
              I may share all of it: download
            </button>
          </div>
        </Note>
      ) : (
        <Failure error={error} />
      )}
    </li>
  );
}

export function Downloads({ at: { run }, view: { tables, wide } }: TabProps) {
  const data = tables.map((table): Offer => ({ name: sentence(table), what: "table", table, formats: TABLE }));
  if (wide)
    data.splice(1, 0, {
      ...data[0]!,
      name: "Respondents",
      about: "A row for each, and a column for each question",
      what: "wide",
    });
  return Object.entries({ Documents: DOCUMENTS, Tables: data }).map(([title, offers]) => (
    <section key={title}>
      <h2>{title}</h2>
      <ul className="rows downloads">
        {offers.map((offer) => (
          <Row key={offer.name} run={run} {...offer} />
        ))}
      </ul>
    </section>
  ));
}
