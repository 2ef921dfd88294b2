import { readFileSync } from "node:fs";
import { readTable } from "@sondage/tables";
import { expect, test } from "vitest";
import { describeReference, referenceJson, referencePath } from "../../../../test/reference.ts";
import { describeTranscript, parseTranscript, transcriptsFromTable } from "../index.ts";

const readers = {
  csv: async (path) => transcriptsFromTable(await readTable(path)),
  txt: async (path) => parseTranscript(readFileSync(path, "utf8")),
};

describeReference("a meeting from the AMI corpus", () => {
  test.each(["csv", "txt"])("gives its counts from the %s file", async (format) => {
    const { transcripts } = await readers[format](referencePath(`transcript/ami_ES2004b.${format}`));
    const described = describeTranscript(transcripts[0]);
    described.speakers.sort((a, b) => a.speaker.localeCompare(b.speaker));
    expect(described).toMatchObject(referenceJson("transcript/ami_ES2004b.expected.json"));
    // Real talk stays far from the level at which a simulated group is flagged for copying itself.
    for (const row of described.speakers) expect(row.self_repetition + row.echo).toBeLessThan(0.2);
  });
});
