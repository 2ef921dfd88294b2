import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { plural } from "../ui/text.ts";
import { type FieldProps, problemsUnder, useForm } from "./context.ts";
import { isRecord } from "./schema.ts";
import { Value } from "./value.tsx";
import { wordFor } from "./words.ts";

const LOGIC = ["show_if", "jumps", "screen_out_if", "route_when"];

function summaryOf(value: unknown): string {
  if (!isRecord(value)) return [value].flat().join(", ");
  const main = value.text ?? value.label ?? value.title ?? value.id ?? (value.goto && `Go to ${value.goto}`);
  return String(
    main ??
      Object.values(value)
        .filter((each) => !isRecord(each))
        .join(" · "),
  );
}

interface CardProps extends FieldProps {
  open: boolean;
  onToggle: () => void;
  tools: ReactNode;
}

/** An entry with keys of its own, folded to one line until it is opened. */
export function Card({ open, onToggle, tools, ...field }: CardProps) {
  const { draft, problems } = useForm();
  const value = draft.get(field.path);
  const faults = problemsUnder(problems, field.path).length;
  const keys = isRecord(value) ? value : {};
  return (
    <div className={open ? "entry open" : "entry"}>
      <div className="entry-head">
        <button type="button" className="entry-title" aria-expanded={open} onClick={onToggle}>
          <ChevronRight />
          <span className="summary">{summaryOf(value) || field.label}</span>
          {faults > 0 && <span className="badge bad">{plural(faults, "problem")}</span>}
          {LOGIC.some((key) => key in keys) && <span className="badge">Logic</span>}
          {typeof keys.type === "string" && <span className="kind">{wordFor(keys.type)}</span>}
        </button>
        {tools}
      </div>
      {open && (
        <div className="entry-body">
          <Value {...field} />
        </div>
      )}
    </div>
  );
}
