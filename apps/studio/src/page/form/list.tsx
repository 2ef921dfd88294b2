import { ArrowDown, ArrowUp, Copy, Plus, X } from "lucide-react";
import { type ClipboardEvent, type ReactNode, useState } from "react";
import { IconButton } from "../ui/parts.tsx";
import { plural, sentence } from "../ui/text.ts";
import { Card } from "./card.tsx";
import { isCondition } from "./condition.tsx";
import { type FieldProps, focusOn, idOf, isUnder, useForm } from "./context.ts";
import type { Path } from "./draft.ts";
import { FormMenu } from "./form-menu.tsx";
import { Problems } from "./inputs.tsx";
import { alternativeFor, blank, isRecord, type Schema, shapeOf } from "./schema.ts";
import { entriesOf, useSuggestions } from "./suggestions.ts";
import { isPlain, Value } from "./value.tsx";
import { entryAt } from "./words.ts";

/** Longer lists are drawn a part at a time. */
const SHOWN_ENTRIES = 100;
/** The most suggestions that get a button of their own. The rest are offered while typing. */
const OFFERED = 30;

export function List({ schema, path, label, optional }: FieldProps) {
  const { draft, write, attend, revealed } = useForm();
  const [limit, setLimit] = useState(SHOWN_ENTRIES);
  const values = (draft.get(path) ?? []) as unknown[];
  const items: Schema = schema.items ?? {};
  const noun = entryAt(path);
  const offered = (useSuggestions(path) ?? []).filter((each) => !values.includes(each)).slice(0, OFFERED);
  const [open, setOpen] = useState<number | undefined>(values.length === 1 ? 0 : undefined);
  const [seen, setSeen] = useState<Path>();
  if (seen !== revealed) {
    setSeen(revealed);
    const index = isUnder(revealed, path) ? revealed[path.length] : undefined;
    if (typeof index === "number") unfold(index);
  }

  function freeId(): string {
    const taken = entriesOf(draft.value, String(path.at(-1))).map(({ id }) => id);
    let number = taken.length + 1;
    while (taken.includes(`${noun[0]}${number}`)) number++;
    return `${noun[0]}${number}`;
  }
  function unfold(index: number): void {
    setOpen(index);
    setLimit(Math.max(limit, index + 1));
  }
  function show(index: number): void {
    unfold(index);
    focusOn([...path, index]);
  }
  function add(index: number): void {
    const like = values.length > 0 ? alternativeFor(items, values.find((each) => !isRecord(each)) ?? values[0]) : items;
    // A new persona, say, starts with the fields of the first.
    const fields = shapeOf(like) === "named" ? draft.keys([...path, 0]).map((key) => [key, ""]) : [];
    const value = fields.length > 0 ? Object.fromEntries(fields) : blank(like);
    write(draft.insert(path, index, isRecord(value) && "id" in value ? { ...value, id: freeId() } : value));
    show(index);
  }
  function duplicate(index: number): void {
    const copied = draft.with(draft.duplicate(path, index));
    const id = [...path, index + 1, "id"];
    write(copied.get(id) === undefined ? copied.text : copied.set(id, freeId()));
    show(index + 1);
  }
  function move(from: number, to: number, button: HTMLElement): void {
    write(draft.move(path, from, to));
    setOpen(open === from ? to : open === to ? from : open);
    // The keyboard follows the entry, so that it can be moved again.
    const row = button.closest("ol")!.children[to];
    row?.querySelector<HTMLElement>(`[data-move="${button.dataset.move}"]`)?.focus();
  }
  function remove(index: number): void {
    write(draft.remove(optional && values.length === 1 ? path : [...path, index]));
    setOpen(undefined);
  }
  function take(value: string): void {
    const empty = values.indexOf("");
    write(empty < 0 ? draft.insert(path, values.length, value) : draft.set([...path, empty], value));
  }
  /** Lines pasted into an empty entry become an entry each. */
  function paste(index: number, event: ClipboardEvent): void {
    const lines = event.clipboardData
      .getData("text")
      .split(/\r?\n/)
      .map((line) => line.trim())
      .filter(Boolean);
    if (lines.length < 2 || values[index] !== "") return;
    event.preventDefault();
    write(draft.with(draft.insert(path, index + 1, ...lines)).remove([...path, index]));
  }

  function row(value: unknown, index: number): ReactNode {
    const field = { schema: items, path: [...path, index], label: `${sentence(noun)} ${index + 1}` };
    const chosen = alternativeFor(items, value ?? "");
    const card = !isPlain(chosen) && !isCondition(chosen);
    const name = field.label.toLowerCase();
    const mover = (icon: typeof ArrowUp, way: string, to: number) => (
      <IconButton
        icon={icon}
        label={`Move ${name} ${way}`}
        data-move={way}
        aria-disabled={!(to in values)}
        onClick={({ currentTarget }) => to in values && move(index, to, currentTarget)}
      />
    );
    const tools = (
      <span className="tools">
        <FormMenu {...field} label={name} />
        {card && <IconButton icon={Copy} label={`Duplicate ${name}`} onClick={() => duplicate(index)} />}
        {mover(ArrowUp, "up", index - 1)}
        {mover(ArrowDown, "down", index + 1)}
        <IconButton icon={X} label={`Remove ${name}`} onClick={() => remove(index)} />
      </span>
    );
    return (
      <li key={index} onFocusCapture={() => attend(field.path)}>
        {card ? (
          <Card
            {...field}
            tools={tools}
            open={open === index}
            onToggle={() => setOpen(open === index ? undefined : index)}
          />
        ) : (
          <div className="line">
            <Value
              {...field}
              onKeyDown={({ key }) => key === "Enter" && add(index + 1)}
              onPaste={(event) => paste(index, event)}
            />
            {tools}
          </div>
        )}
      </li>
    );
  }

  return (
    <fieldset className="entries" id={idOf(path)} aria-label={label}>
      {values.length > 0 && <ol>{values.slice(0, limit).map(row)}</ol>}
      {values.length > limit && (
        <button type="button" className="add" onClick={() => setLimit(limit + SHOWN_ENTRIES)}>
          Show more of the {plural(values.length, "entry", "entries")}
        </button>
      )}
      <Problems path={path} shownBelow={(step) => Number(step) < Math.min(limit, values.length)} />
      <div className="offers">
        <button type="button" className="add" onClick={() => add(values.length)}>
          <Plus />
          Add {noun}
        </button>
        {offered.map((each) => (
          <button
            key={each}
            type="button"
            className="button small"
            aria-label={`Add ${noun} ${each}`}
            onClick={() => take(each)}
          >
            {each}
          </button>
        ))}
      </div>
    </fieldset>
  );
}
