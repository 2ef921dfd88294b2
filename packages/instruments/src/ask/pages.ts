import type { Plan, Question } from "../plan/types.ts";

/** More rows than this are spread over several requests. */
const ROWS_PER_REQUEST = 25;

const standsAlone = (question: Question): boolean => question.elicit !== "answer" || question.isFollowUp;

/** Whether two items are shown with the same stimuli, and remember the same. */
function alike(a: Question, b: Question): boolean {
  const plain = a.item.stimulus === undefined && b.item.stimulus === undefined && a.experiment === b.experiment;
  return plain && a.unit.block === b.unit.block && String(a.memory) === String(b.memory);
}

function joins(page: Question[], question: Question, size: number): boolean {
  const last = page.at(-1)!;
  if (standsAlone(last) || standsAlone(question) || page.some(({ id }) => question.needs.has(id))) return false;
  if (last.unit === question.unit) return page.length < Math.max(size, ROWS_PER_REQUEST);
  return page.length < size && alike(last, question);
}

/** The questions that share a request: a matrix's rows, or up to `items_per_request` that do not wait for each other. */
export function pagesOf(questions: Question[], { spec }: Plan): Question[][] {
  const pages: Question[][] = [];
  for (const question of questions) {
    const page = pages.at(-1);
    if (page && joins(page, question, spec.items_per_request ?? 1)) page.push(question);
    else pages.push([question]);
  }
  return pages;
}

/** About how many of these pages one persona can be asked at once: their number over the longest chain of waits. */
export function breadthOf(pages: Question[][]): number {
  const depths = new Map<string, number>();
  let deepest = 1;
  for (const page of pages) {
    const waits = page.flatMap(({ needs, memory }) =>
      memory === "full" ? (depths.size > 0 ? deepest : 0) : [...needs].map((id) => depths.get(id) ?? 0),
    );
    const depth = 1 + waits.reduce((a, b) => Math.max(a, b), 0);
    for (const { id } of page) depths.set(id, depth);
    deepest = Math.max(deepest, depth);
  }
  return Math.floor(pages.length / deepest);
}
