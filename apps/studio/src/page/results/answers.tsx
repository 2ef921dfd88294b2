import { useState } from "react";
import type { AnswerPage } from "../../server/answers.ts";
import { address, useApi } from "../api.ts";
import { Failure, Pager, Waiting } from "../ui/parts.tsx";
import { count, plural, sentence } from "../ui/text.ts";
import { AnswerDialog } from "./answer-dialog.tsx";
import type { TabProps } from "./results.tsx";

/** The filters that are on show before "More filters". */
const FIRST_FILTERS = 3;
const PROSE = ["response", "text", "persona", "statement"];

function TableMenu({
  tables,
  value,
  onChange,
}: {
  tables: string[];
  value: string;
  onChange: (table: string) => void;
}) {
  return (
    <label>
      Table
      <select value={value} onChange={({ target }) => onChange(target.value)}>
        {tables.map((name) => (
          <option key={name} value={name}>
            {sentence(name)}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Answers({ at, view }: TabProps) {
  const start = (table: string) => ({ table, search: "", page: 0 });
  const [query, setQuery] = useState<ReturnType<typeof start> & Record<`is.${string}`, string | undefined>>(
    start(view.tables.includes("responses") ? "responses" : view.tables[0]!),
  );
  const [allFilters, setAllFilters] = useState(false);
  const [opened, setOpened] = useState<number>();
  const { data, error, isLoading } = useApi<AnswerPage>(address("/results/answers", { ...at, ...query }));
  const narrow = (change: object) => setQuery({ ...query, ...change, page: 0 });
  if (!data) return error ? <Failure error={error} /> : <Waiting>Loading the answers…</Waiting>;
  return (
    <>
      <div className="filters">
        <TableMenu tables={view.tables} value={query.table} onChange={(table) => setQuery(start(table))} />
        <label className="grow">
          Search
          <input type="search" value={query.search} onChange={({ target }) => narrow({ search: target.value })} />
        </label>
        {data.filters.slice(0, allFilters ? undefined : FIRST_FILTERS).map(({ name, levels }) => (
          <label key={name}>
            {sentence(name.replace(/_id$/, ""))}
            <select
              value={query[`is.${name}`] ?? ""}
              onChange={({ target }) => narrow({ [`is.${name}`]: target.value || undefined })}
            >
              <option value="">All</option>
              {levels.map((level) => (
                <option key={level} value={level}>
                  {level.slice(0, 60)}
                </option>
              ))}
            </select>
          </label>
        ))}
        {!allFilters && data.filters.length > FIRST_FILTERS && (
          <button type="button" className="button" onClick={() => setAllFilters(true)}>
            More filters
          </button>
        )}
      </div>
      <Failure error={error} />
      <div className="section-head">
        <p className="help" role="status">
          {data.matched < data.total && `${count(data.matched)} of `}
          {plural(data.total, "row")}
        </p>
        <Pager what="page" index={query.page} length={data.pages} onChange={(page) => setQuery({ ...query, page })} />
      </div>
      <div className="grid" aria-busy={isLoading}>
        <table>
          <thead>
            <tr>
              {data.columns.map((name) => (
                <th key={name} scope="col">
                  {sentence(name.replace(/_id$/, ""))}
                </th>
              ))}
              <th scope="col">Detail</th>
            </tr>
          </thead>
          <tbody>
            {data.rows.map(({ index, cells }) => (
              <tr key={index}>
                {data.columns.map((name, place) => (
                  <td key={name} className={PROSE.includes(name) ? "prose" : undefined}>
                    <span className={name === "status" ? `badge ${cells[place]}` : undefined}>{cells[place]}</span>
                  </td>
                ))}
                <td>
                  <button
                    type="button"
                    className="link"
                    aria-label={`Open row ${index + 1}`}
                    onClick={() => setOpened(index)}
                  >
                    Open
                  </button>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {opened !== undefined && (
        <AnswerDialog at={at} table={query.table} index={opened} onClose={() => setOpened(undefined)} />
      )}
    </>
  );
}
