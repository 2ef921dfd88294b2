// Imports run down the list of floors only, which also rules out cycles.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, relative, resolve } from "node:path";
import ts from "typescript";

const apps = ["cli", "studio"];
const services = ["study", "report", "queue", "llm", "tables"];
/** These touch no file, network or environment variable, so they also run in a browser. */
const pure = ["conjoint", "materials", "focus-group", "panels", "instruments", "coding", "stats", "core"];
const floors = [...apps, ...services, ...pure];

function importProblem(name, folder, file, specifier, declared) {
  if (specifier.startsWith(".")) {
    return relative(folder, resolve(file, "..", specifier)).startsWith("..") ? "leaves its package" : null;
  }
  if (isBuiltin(specifier)) return pure.includes(name) ? "is a Node module" : null;
  const [scope, sibling] = specifier.split("/");
  if (scope === "@sondage" && floors.indexOf(sibling) <= floors.indexOf(name)) return "runs upwards";
  return (scope.startsWith("@") ? `${scope}/${sibling}` : scope) in declared ? null : "is not in package.json";
}

function* problems(name, folder) {
  if (!floors.includes(name)) yield `${folder}: give this package a floor in scripts/check-imports.mjs`;
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const declared = { ...manifest.dependencies, ...manifest.peerDependencies, ...manifest.devDependencies };
  for (const entry of readdirSync(join(folder, "src"), { recursive: true })) {
    if (!/(?<!\.test)\.tsx?$/.test(entry)) continue;
    const file = join(folder, "src", entry);
    const source = readFileSync(file, "utf8");
    for (const { fileName } of ts.preProcessFile(source).importedFiles) {
      const problem = importProblem(name, folder, file, fileName, declared);
      if (problem) yield `${file}: the import of ${fileName} ${problem}`;
    }
    if (pure.includes(name) && /\b(process\.\w|fetch\(|Buffer\.)/.test(source)) {
      yield `${file}: a research or ground package uses no process, Buffer or network`;
    }
  }
}

const found = ["packages", "apps"]
  .filter((parent) => existsSync(parent))
  .flatMap((parent) => readdirSync(parent).flatMap((name) => [...problems(name, join(parent, name))]));
for (const problem of found) console.error(problem);
process.exitCode = found.length > 0 ? 1 : 0;
