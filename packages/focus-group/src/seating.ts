import { fold, groupBy, InputError, type Persona, randomFor, range, shuffled, suggest } from "@sondage/core";
import type { FocusGroupSpec } from "./spec.ts";
import { MODERATOR } from "./transcript.ts";

export const USUAL_SIZE = 6;
const LARGEST_USUAL_SIZE = 12;

export interface Participant {
  /** The persona's `name` attribute, or else `P1`, `P2`… Unique within the group. */
  name: string;
  persona: Persona;
}

export interface Group {
  id: string;
  /** From 1. */
  number: number;
  label: string;
  /** Its level of `segment_by`. */
  segment: string | null;
  participants: Participant[];
}

function named(personas: Persona[]): Participant[] {
  const taken = new Set([fold(MODERATOR)]);
  return personas.map((persona, index) => {
    const given = String(persona.attributes.name ?? "").replace(/[\s:]+/g, " ");
    let name = given.trim() || `P${index + 1}`;
    while (taken.has(fold(name))) name += ` ${index + 1}`;
    taken.add(fold(name));
    return { name, persona };
  });
}

function segments(personas: readonly Persona[], attribute: string | undefined): [string | null, Persona[]][] {
  if (attribute === undefined) return [[null, [...personas]]];
  const placed = personas.filter((persona) => Object.hasOwn(persona.attributes, attribute));
  if (placed.length === 0) {
    const known = new Set(personas.flatMap((persona) => Object.keys(persona.attributes)));
    throw new InputError(`No persona has "${attribute}". ${suggest(attribute, known)}`, { path: ["segment_by"] });
  }
  const levels = [...groupBy(placed, (persona) => String(persona.attributes[attribute]))];
  return levels.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
}

function sizeFor(available: number, segment: string | null, spec: FocusGroupSpec): number {
  const each = Math.floor(available / spec.groups);
  const size = spec.size ?? (each > LARGEST_USUAL_SIZE ? USUAL_SIZE : Math.max(2, each));
  if (size <= each) return size;
  const whose = segment === null ? "" : ` with ${spec.segment_by} "${segment}"`;
  throw new InputError(
    `${spec.groups} group(s) of ${size} need ${spec.groups * size} personas${whose}, but the panel has ${available}. ` +
      "Enlarge the panel, or lower size or groups.",
    { path: [spec.size === undefined ? "groups" : "size"] },
  );
}

/** Draws the groups from the personas. Nobody sits in two, so the groups are independent. */
export function seatGroups(personas: readonly Persona[], spec: FocusGroupSpec, seed: number): Group[] {
  const tables = segments(personas, spec.segment_by).flatMap(([segment, people]) => {
    const size = sizeFor(people.length, segment, spec);
    const drawn = shuffled(people.keys(), randomFor([seed, "seating", segment ?? ""]));
    return range(spec.groups).map((index) => {
      const seats = drawn.slice(index * size, (index + 1) * size).sort((a, b) => a - b);
      return { segment, participants: named(seats.map((seat) => people[seat]!)) };
    });
  });
  return tables.map((table, index) => ({
    id: `g${index + 1}`,
    number: index + 1,
    label: `Group ${index + 1}${table.segment === null ? "" : ` (${spec.segment_by}: ${table.segment})`}`,
    ...table,
  }));
}
