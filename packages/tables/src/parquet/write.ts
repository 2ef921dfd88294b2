import { cellAt } from "@sondage/core";
import { variablesOf } from "../codebook.ts";
import type { Writable, WriteOptions } from "../options.ts";
import { tableOf } from "../records.ts";

const GROUP_ROWS = 100_000;

/** The file's key-value metadata hold `note`, and `codebook` as JSON. */
export async function parquetFile(data: Writable, options: WriteOptions): Promise<Uint8Array> {
  const { ByteWriter, ParquetWriter, schemaFromColumnData } = await import("hyparquet-writer");
  const table = tableOf(data, options);
  const columnData = table.columns.map(({ name, type }) => ({
    name,
    type: type === "number" ? ("DOUBLE" as const) : ("STRING" as const),
    data: [],
  }));
  const kvMetadata = [{ key: "codebook", value: JSON.stringify(variablesOf(table, options)) }];
  if (options.note) kvMetadata.push({ key: "note", value: options.note });
  const writer = new ByteWriter();
  const parquet = new ParquetWriter({ writer, schema: schemaFromColumnData({ columnData }), kvMetadata });
  for (let start = 0; start < table.length; start += GROUP_ROWS) {
    const length = Math.min(GROUP_ROWS, table.length - start);
    const group = table.columns.map((column) => ({
      name: column.name,
      data: Array.from({ length }, (_, row) => cellAt(column, start + row)),
    }));
    await parquet.write({ columnData: group, rowGroupSize: GROUP_ROWS });
  }
  await parquet.finish();
  return writer.getBytes();
}
