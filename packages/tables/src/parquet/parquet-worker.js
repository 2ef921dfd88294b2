// Plain JavaScript, so that Node can start it from the source tree as well as from the build.
import { workerData as file, parentPort } from "node:worker_threads";
import { parquetMetadata, parquetRead, parquetSchema } from "hyparquet";
import { compressors } from "hyparquet-compressors";

const metadata = parquetMetadata(file);

parentPort.postMessage({
  names: parquetSchema(metadata).children.map(({ element }) => element.name),
  length: Number(metadata.num_rows),
  bytes: metadata.row_groups.reduce((sum, group) => sum + Number(group.total_byte_size), 0),
});

parentPort.on("message", async (name) => {
  const chunks = [];
  await parquetRead({ file, metadata, compressors, columns: [name], onChunk: (chunk) => chunks.push(chunk) });
  parentPort.postMessage(chunks.sort((a, b) => a.rowStart - b.rowStart).map((chunk) => chunk.columnData));
});
