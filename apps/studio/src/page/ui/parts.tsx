import type { Fact, Tone } from "@sondage/report";
import { ChevronLeft, ChevronRight, LoaderCircle, type LucideIcon, Upload } from "lucide-react";
import { type ButtonHTMLAttributes, type ReactNode, useRef } from "react";
import { count } from "./text.ts";

export function Note({ tone = "neutral", title, children }: { tone?: Tone; title?: string; children?: ReactNode }) {
  return (
    <div className={`message ${tone}`} role={tone === "bad" ? "alert" : undefined}>
      {title && <strong>{title}</strong>}
      {children}
    </div>
  );
}

export function Cautions({ warnings }: { warnings: string[] }) {
  return warnings.map((warning) => (
    <Note key={warning} tone="caution">
      {warning}
    </Note>
  ));
}

export function Failure({ error }: { error?: Error }) {
  return error && <Note tone="bad">{error.message}</Note>;
}

export function Waiting({ children }: { children: string }) {
  return (
    <p className="waiting" role="status">
      {children}
    </p>
  );
}

type IconButtonProps = { icon: LucideIcon; label: string } & ButtonHTMLAttributes<HTMLButtonElement>;

export function IconButton({ icon: Icon, label, ...rest }: IconButtonProps) {
  return (
    <button type="button" className="icon" aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}

/** It keeps its size while it is `busy`, so nothing moves under the pointer. */
export function FileButton(props: { accept?: string; busy: boolean; onFile: (file: File) => void; children: string }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button
        type="button"
        className="button"
        aria-disabled={props.busy}
        onClick={() => props.busy || input.current!.click()}
      >
        {props.busy ? <LoaderCircle className="spinning" role="img" aria-label="Uploading" /> : <Upload />}
        {props.children}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        accept={props.accept}
        onChange={({ target }) => {
          if (target.files?.[0]) props.onFile(target.files[0]);
          target.value = "";
        }}
      />
    </>
  );
}

/** A control under its label, with any help. */
export function Labelled(props: { id: string; label: string; short?: boolean; children: ReactNode }) {
  return (
    <div className={props.short ? "field short" : "field"}>
      <div className="field-head">
        <label htmlFor={props.id}>{props.label}</label>
      </div>
      {props.children}
    </div>
  );
}

export function Facts({ facts }: { facts: Fact[] }) {
  return (
    <dl className="figures">
      {facts.map(({ label, value }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Pager(props: { what: string; index: number; length: number; onChange: (index: number) => void }) {
  const { what, index, length, onChange } = props;
  const step = (by: number) => onChange((index + by + length) % length);
  if (length < 2) return null;
  return (
    <span className="pager">
      <IconButton icon={ChevronLeft} label={`Previous ${what}`} onClick={() => step(-1)} />
      <span aria-live="polite">
        {count(index + 1)} of {count(length)}
      </span>
      <IconButton icon={ChevronRight} label={`Next ${what}`} onClick={() => step(1)} />
    </span>
  );
}

/** Markup from the report's own renderer, which escapes every text. */
export function ReportHtml({ html }: { html: string }) {
  // biome-ignore lint/security/noDangerouslySetInnerHtml: only the renderer's output comes here
  return <div className="report" dangerouslySetInnerHTML={{ __html: html }} />;
}

/** One choice among a few, all on show. */
export function Segments(props: {
  label: string;
  options: Record<string, string>;
  value: string;
  onChange: (value: string) => void;
}) {
  return (
    <fieldset className="segments" aria-label={props.label}>
      {Object.entries(props.options).map(([value, name]) => (
        <button key={value} type="button" aria-pressed={value === props.value} onClick={() => props.onChange(value)}>
          {name}
        </button>
      ))}
    </fieldset>
  );
}
