import { cpus } from "node:os";

export const shown = (value) =>
  Number.isInteger(value) || value >= 100 ? Math.round(value).toLocaleString("en") : value.toPrecision(3);

const line = (cells) => console.log(`| ${cells.join(" | ")} |`);

/** Prints Markdown, joining neighbours that have the same columns. The exit status is 1 if a row missed its target. */
export function printTables(tables, load) {
  const machine = `${cpus().length} cores (${cpus()[0].model}), Node ${process.versions.node}`;
  console.log(`${machine}, load ${load.toFixed(1)} at the start.`);
  let header;
  for (const { columns, rows } of tables) {
    if (header !== columns.join()) {
      header = columns.join();
      console.log();
      line([...columns, "Met"]);
      line([...columns, "Met"].map(() => "---"));
    }
    for (const { cells, met } of rows) line([...cells, met === undefined ? "" : met ? "yes" : "**no**"]);
  }
  process.exitCode = tables.some(({ rows }) => rows.some(({ met }) => met === false)) ? 1 : 0;
}
