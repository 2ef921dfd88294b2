import { useEffect, useState, useSyncExternalStore } from "react";
import type { StudyFile } from "../../server/study-files.ts";
import { type ApiError, address, get, send } from "../api.ts";

const PAUSE_MS = 250;
const RETRY_MS = 3000;
/** Browsers carry at most 64 kB past the closing of a tab. */
const PARTING_CHARACTERS = 15_000;

export interface FileState {
  /** What the user sees, saved or not. Absent until it has loaded. */
  text?: string;
  /** Of the text that was last loaded or saved. */
  version: string;
  unsaved: boolean;
  /** Earlier texts, for undoing. */
  history: string[];
  error?: ApiError;
}

/** A study file that saves itself soon after each edit, and at once when its tab is closed. */
export class OpenFile {
  state: FileState = { version: "", unsaved: false, history: [] };
  private readonly url: string;
  private readonly editor = crypto.randomUUID();
  private edits = 0;
  private timer: number | undefined;
  private changed = (): void => {};

  constructor(study: string) {
    this.url = address("/study", { study });
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.changed = listener;
    return () => void this.save();
  };

  private update(change: Partial<FileState>): void {
    this.state = { ...this.state, ...change };
    this.changed();
  }

  /** Takes the file as it is on disk, unless it was edited meanwhile. */
  readonly load = async (): Promise<void> => {
    const edits = this.edits;
    try {
      const file = await get<StudyFile>(this.url);
      if (edits === this.edits) this.update({ ...file, unsaved: false, error: undefined });
    } catch (error) {
      this.update({ error: error as ApiError });
    }
  };

  readonly write = (text: string): void => {
    const { text: before, history, unsaved } = this.state;
    // A burst of typing is undone as one.
    if (text !== before) this.replace(text, unsaved ? history : [...history.slice(-99), before!]);
  };

  readonly undo = (): void => {
    const { history } = this.state;
    if (history.length > 0) this.replace(history.at(-1)!, history.slice(0, -1));
  };

  private replace(text: string, history: string[]): void {
    this.edits++;
    this.update({ text, history, unsaved: true });
    this.saveIn(PAUSE_MS);
  }

  private saveIn(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => void this.save(), milliseconds);
  }

  async save(base = this.state.version): Promise<void> {
    const { text = "", unsaved } = this.state;
    if (!unsaved) return;
    clearTimeout(this.timer);
    const edit = { text, base, editor: this.editor, number: this.edits };
    try {
      const saved = await send<{ version: string }>(this.url, edit, {
        method: "PUT",
        keepalive: text.length < PARTING_CHARACTERS,
      });
      if (edit.number === this.edits) this.update({ ...saved, unsaved: false, error: undefined });
    } catch (error) {
      this.update({ error: error as ApiError });
      if ((error as ApiError).status !== 409) this.saveIn(RETRY_MS);
    }
  }

  /** Saves over a change that was made somewhere else. */
  readonly overwrite = async (): Promise<void> => this.save((await get<StudyFile>(this.url)).version);

  /** Asks the user to stay only where the last edit might not arrive. */
  readonly leave = (event: Event): void => {
    const { text = "", unsaved, error } = this.state;
    if (unsaved && (error || text.length >= PARTING_CHARACTERS)) event.preventDefault();
    void this.save();
  };
}

export function useStudyFile(study: string): [FileState, OpenFile] {
  const [file] = useState(() => new OpenFile(study));
  useEffect(() => {
    const gone = new AbortController();
    const refresh = () => void (file.state.unsaved || file.load());
    refresh();
    // The file may have been edited in another program.
    addEventListener("focus", refresh, gone);
    for (const event of ["beforeunload", "pagehide"]) addEventListener(event, file.leave, gone);
    return () => gone.abort();
  }, [file]);
  return [useSyncExternalStore(file.subscribe, () => file.state), file];
}
