import type { DoctorReport } from "@sondage/llm";
import type { Block } from "@sondage/report";
import type { Command } from "commander";

function blocksOf({ providers, models, aliases, config }: DoctorReport): Block[] {
  const shown = models.length > 0 ? providers.filter(({ state }) => state !== "unchecked") : providers;
  const providerTable: Block = {
    type: "table",
    columns: ["Provider", "Key", "State", "Detail"],
    rows: shown.map((each) => [each.provider, each.key_variable ?? "none", each.state, each.message]),
  };
  const modelTable: Block = {
    type: "table",
    columns: ["Model", "State", "$ per million in, out", "Detail"],
    rows: models.map(({ name, resolved, ok, price, message }) => [
      resolved ?? name,
      ok ? "ok" : "failed",
      price ? `${price.input}, ${price.output}` : "unknown",
      message,
    ]),
  };
  const aliasTable: Block = { type: "table", columns: ["Alias", "Model"], rows: Object.entries(aliases) };
  const notes = config ? [`Your settings are read from ${config}.`] : [];
  if (models.length === 0 && !providers.some(({ configured }) => configured)) {
    notes.push('No provider is set up yet. The model "demo" works without one.');
  }
  return [
    ...(shown.length > 0 ? [providerTable] : []),
    models.length > 0 ? modelTable : aliasTable,
    ...notes.map((text): Block => ({ type: "text", text })),
  ];
}

export function doctor(program: Command): void {
  program
    .command("doctor")
    .description("check keys, addresses and models, at no cost")
    .argument("[models...]", "models to check (default: every provider that has a key or an address)")
    .action(async (models: string[], _flags: object, command: Command) => {
      const report = await (await import("@sondage/llm")).doctor({ models });
      (await import("../output.ts")).outputFor(command).result(report, blocksOf(report));
      process.exitCode = report.ok ? 0 : 1;
    });
}
