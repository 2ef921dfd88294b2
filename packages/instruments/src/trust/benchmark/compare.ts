import { fold, groupBy, listed, looseName, type Persona } from "@sondage/core";
import { sum } from "simple-statistics";
import type { SurveyAnswers } from "../../summary/answers.ts";
import { closedAnswers, scaleOf } from "../closed-items.ts";
import { type Comparison, mixture, normalised, sizeOf } from "../fidelity/comparison.ts";
import type { GroupComparison } from "../fidelity/subgroups.ts";
import { grouped } from "../grouped.ts";
import type { HumanBenchmark, HumanShares } from "./human-shares.ts";
import { tallyOver } from "./panel-shares.ts";

/** A benchmark's grouping variable, as the panel holds it. */
interface Grouping {
  /** By persona; -1 for one in none of the benchmark's groups. */
  codes: Int32Array;
  codeOf: Map<string, number>;
}

/** Matches the benchmark's subgroups to the personas' attributes, and says which have no match. */
export function matchGroups(entries: readonly HumanShares[], personas: readonly Persona[]) {
  const subgroupsIn = entries.flatMap((entry) => entry.by ?? []);
  if (subgroupsIn.length === 0) return { groupings: new Map<string, Grouping>(), warnings: [] };
  const attributes = [...new Set(personas.flatMap((persona) => Object.keys(persona.attributes)))];
  const groupings = new Map<string, Grouping>();
  const [variables, groups]: [string[], string[]] = [[], []];
  for (const subgroups of groupBy(subgroupsIn, (by) => fold(by.variable)).values()) {
    const { variable } = subgroups[0]!;
    const attribute = attributes.find((name) => looseName(name) === looseName(variable));
    if (attribute === undefined) {
      variables.push(variable);
      continue;
    }
    const labels = [...new Map(subgroups.map(({ group }) => [fold(group), group]))];
    const codeOf = new Map(labels.map(([key], code) => [key, code]));
    const codes = Int32Array.from(
      personas,
      (persona) => codeOf.get(fold(String(persona.attributes[attribute] ?? ""))) ?? -1,
    );
    const met = new Set(codes);
    groups.push(...labels.filter((_, code) => !met.has(code)).map(([, group]) => `${variable} = ${group}`));
    groupings.set(fold(variable), { codes, codeOf });
  }
  const warnings = [
    variables.length > 0 && `The benchmark has subgroups by ${listed(variables)}, which the personas do not have.`,
    groups.length > 0 && `No persona is in the benchmark's ${listed(groups)}. Check the spelling, or draw more.`,
  ];
  return { groupings, warnings: warnings.filter((warning) => warning !== false) };
}

export interface Compared {
  items: Comparison[];
  groups: GroupComparison[];
  /** The items whose overall human shares were made by mixing subgroups. */
  mixed: string[];
  warnings: string[];
}

/** Sets the panel's shares beside people's, for each item and subgroup that has both. */
export function compareShares(answers: SurveyAnswers, { entries }: Pick<HumanBenchmark, "entries">): Compared {
  const tally = tallyOver(answers);
  const { groupings, warnings } = matchGroups(entries, answers.personas);
  const byItem = groupBy(entries, (entry) => entry.item_id);
  const compared: Compared = { items: [], groups: [], mixed: [], warnings };

  for (const { item, valid } of closedAnswers(answers)) {
    const own = byItem.get(item.id);
    const panel = own && tally(item.options, valid);
    if (!own || !panel) continue;
    const about = { item_id: item.id, scale: scaleOf(item) };
    const humanOf = ({ shares, effective_n }: HumanShares) => ({ shares: normalised(shares), effective_n });

    const variables = grouped(
      own.filter((entry) => entry.by),
      (entry) => fold(entry.by!.variable),
    ).map((subgroups) => {
      const grouping = groupings.get(fold(subgroups[0]!.by!.variable));
      if (!grouping) return [];
      const members = groupBy(valid, ({ persona }) => grouping.codes[persona]);
      return subgroups.flatMap((entry): GroupComparison[] => {
        const part = tally(item.options, members.get(grouping.codeOf.get(fold(entry.by!.group))) ?? []);
        return part
          ? [
              {
                ...about,
                ...entry.by!,
                panel: part,
                human: humanOf(entry),
                weight: part.weight,
                everyone: panel.shares,
              },
            ]
          : [];
      });
    });
    compared.groups.push(...variables.flat());

    const overall = own.find((entry) => entry.by === null);
    const whole = variables.find((cells) => sum(cells.map((cell) => cell.weight)) >= 0.99 * panel.weight);
    if (overall) compared.items.push({ ...about, panel, human: humanOf(overall) });
    else if (whole) {
      compared.items.push({ ...about, panel, human: mixGroups(whole) });
      compared.mixed.push(about.item_id);
    }
  }
  return compared;
}

/** People's shares if their groups were of the same sizes as the panel's. */
function mixGroups(cells: GroupComparison[]): Comparison["human"] {
  const weights = normalised(cells.map((cell) => cell.weight));
  const variance = sum(cells.map((cell, index) => weights[index]! ** 2 / sizeOf(cell.human)));
  const shares = mixture(
    cells.map((cell) => cell.human.shares),
    weights,
  );
  return { shares, effective_n: variance > 0 ? 1 / variance : null };
}
