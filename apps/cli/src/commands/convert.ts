import type { ConvertFileOptions } from "@sondage/study";
import type { Command } from "commander";

export function convert(program: Command): void {
  program
    .command("convert")
    .description("convert a table between formats, or a questionnaire to or from Qualtrics")
    .argument("<in>", "a table, a .qsf, or an instrument or study file")
    .argument("<out>", "the file to write; its extension picks the format")
    .option("--codes", "SPSS and Stata: the stored numbers in place of their labels")
    .option("--sheet <name>", "Excel: a sheet by name or position")
    .option("--encoding <name>", "the input's encoding, such as windows-1250")
    .option("--codebook <file>", "also write each variable's wording, value labels and missing codes")
    .action(async (from: string, to: string, flags: ConvertFileOptions, command: Command) => {
      const { convertFile, unsupportedLine } = await import("@sondage/study");
      const { counted } = await import("@sondage/core");
      const output = (await import("../output.ts")).outputFor(command);
      const converted = await convertFile(from, to, flags);
      const { files, size, unsupported } = converted;
      const extent = size ? `: ${counted(size.rows, "row")} and ${counted(size.columns, "column")}` : "";
      output.result(
        { ...converted, warnings: unsupported.map(unsupportedLine) },
        `Wrote ${files.join(" and ")}${extent}.`,
      );
    });
}
