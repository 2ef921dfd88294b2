// Turns each kind's JSON Schema into tables of keys.

const HEAD = `# The study file

YAML or JSON. Paths are relative to the file, and an unknown key is an error. A study can neither load code nor choose
where a key is sent. For completion in an editor, save [study.schema.json](study.schema.json) beside it and begin with
\`# yaml-language-server: $schema=study.schema.json\`. A required key is in bold, and \`[]\` stands for a list's entries.
`;

const WORDS = { string: "text", integer: "whole number", boolean: "true or false", array: "list", object: "keys" };

/** The plain schemas that a value may fit, through any references and unions. */
function alternatives(schema, root) {
  if (schema.$ref) return alternatives(root.$defs[schema.$ref.split("/").at(-1)], root);
  return (schema.anyOf ?? schema.oneOf ?? schema.allOf)?.flatMap((each) => alternatives(each, root)) ?? [schema];
}

function typeText(schema, root) {
  const names = alternatives(schema, root).flatMap((each) => {
    const values = "const" in each ? [each.const] : each.enum;
    return values?.map((value) => `\`${value}\``) ?? WORDS[each.type] ?? each.type ?? "any";
  });
  return [...new Set(names)].join(", ");
}

/** Every set of named keys within a schema, with its path. */
function* objectsIn(schema, path, root, visited) {
  for (const each of alternatives(schema, root)) {
    const identity = JSON.stringify(
      each.properties && Object.keys(each.properties).concat(each.properties.type?.const),
    );
    if (identity && visited.has(identity)) continue;
    visited.add(identity);
    const tag = each.properties?.type?.const;
    const title = each.properties?.one_of ? "A condition: show_if, if, screen_out_if" : path;
    if (each.properties) yield { title: tag ? `${title}, of type ${tag}` : title, object: each };
    if (each.items) yield* objectsIn(each.items, `${path}[]`, root, visited);
    if (each.additionalProperties?.constructor === Object)
      yield* objectsIn(each.additionalProperties, `${path}.NAME`, root, visited);
    for (const [key, inner] of Object.entries(each.properties ?? {})) {
      yield* objectsIn(inner, [path, key].filter(Boolean).join("."), root, visited);
    }
  }
}

/** `kinds` holds each kind's schema by name. A key that reads the same as an earlier one is only named. */
export function keyReference(kinds) {
  const visited = new Set();
  const described = new Set();
  const lines = [HEAD];
  for (const [kind, root] of Object.entries(kinds)) {
    lines.push(`## kind: ${kind}\n`);
    for (const { title, object } of objectsIn(root, "", root, visited)) {
      const repeated = [];
      const rows = Object.entries(object.properties).flatMap(([key, schema]) => {
        const name = object.required?.includes(key) ? `**\`${key}\`**` : `\`${key}\``;
        const row = `| ${name} | ${typeText(schema, root)} | ${(schema.description ?? "").replaceAll("|", "\\|")} |`;
        if (schema.description && described.has(row)) repeated.push(name);
        else if (!("const" in schema)) return described.add(row) && row;
        return [];
      });
      if (title) lines.push(`### ${title}\n`);
      if (rows.length > 0) lines.push(["| Key | Value | Meaning |", "|---|---|---|", ...rows, ""].join("\n"));
      if (repeated.length > 0) lines.push(`As above: ${repeated.join(", ")}.\n`);
    }
  }
  return lines.join("\n");
}
