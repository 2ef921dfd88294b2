import { startServer } from "@sondage/llm/testing";
import { onTestFinished } from "vitest";

export const people = (count) =>
  Array.from({ length: count }, (_, index) => ({ name: `P${index + 1}`, age: 30 + index }));

export const isSynthesis = ({ schema }) => "summary" in (schema?.properties ?? {});

export const findings = (theme, more = {}) =>
  JSON.stringify({
    summary: "They differ.",
    themes: [{ name: theme, description: "", answers: [1, 2], quotations: [] }],
    recommendation: "Ask people.",
    ...more,
  });

/** A provider for one test. Where the script says nothing, personas take the bus and the theme is the fare. */
export async function provider(script = (_) => undefined, options = {}) {
  const usual = (request) => (isSynthesis(request) ? findings("The fare") : "By bus.");
  const server = await startServer(async (request) => (await script(request)) ?? usual(request), options);
  onTestFinished(() => server.close());
  return server;
}
