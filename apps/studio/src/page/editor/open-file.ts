import { useEffect, useSyncExternalStore } from "react";
import type { StudyFile } from "../../server/study-files.ts";
import { type ApiError, address, get, send } from "../api.ts";

const PAUSE_MS = 250;
const RETRY_MS = 3000;
/** Browsers carry at most 64 kB past the closing of a tab. */
const PARTING_CHARACTERS = 15_000;

const listeners = new Set<() => void>();

export interface FileState {
  /** What the user sees, saved or not. Absent until it has loaded. */
  text?: string;
  /** Of the text that was last loaded or saved. */
  version: string;
  unsaved: boolean;
  error?: ApiError;
}

/** A file that saves itself soon after each edit, and at once when its tab is closed. */
export class OpenFile {
  state: FileState = { version: "", unsaved: false };
  private readonly url: string;
  private readonly editor = crypto.randomUUID();
  private edits = 0;
  private timer: number | undefined;

  constructor(readonly name: string) {
    this.url = address("/study", { study: name });
  }

  private update(change: Partial<FileState>): void {
    this.state = { ...this.state, ...change };
    for (const listener of listeners) listener();
  }

  /** Takes the file as it is on disk, unless it was edited meanwhile. */
  readonly load = async (): Promise<void> => {
    const edits = this.edits;
    try {
      const file = await get<StudyFile>(this.url);
      if (edits === this.edits) this.update({ ...file, unsaved: false, error: undefined });
    } catch (error) {
      if (edits === this.edits) this.update({ error: error as ApiError });
    }
  };

  /** The file may have been edited in another program. */
  readonly refresh = (): void => void (this.state.unsaved || this.load());

  write(text: string): void {
    this.edits++;
    this.update({ text, unsaved: true });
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
      // A later save may have gone through, or the other version been taken.
      if (!this.state.unsaved) return;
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

/** They last as long as the tab, so an edit that is not saved yet outlasts a visit to another page. */
const files = new Map<string, OpenFile>();

function opened(name: string): OpenFile {
  if (!files.has(name)) {
    const file = new OpenFile(name);
    for (const event of ["beforeunload", "pagehide"]) addEventListener(event, file.leave);
    files.set(name, file);
  }
  return files.get(name)!;
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** The file of this name, kept up with the disk. The component is drawn again whenever its state changes. */
export function useOpenFile(name: string | undefined): OpenFile | undefined {
  const file = name === undefined ? undefined : opened(name);
  useEffect(() => {
    if (!file) return;
    file.refresh();
    addEventListener("focus", file.refresh);
    return () => removeEventListener("focus", file.refresh);
  }, [file]);
  useSyncExternalStore(subscribe, () => file?.state);
  return file;
}

/** Whether a file has edits that could not be saved. */
export function useIsStuck(name: string): boolean {
  return useSyncExternalStore(subscribe, () => {
    const state = files.get(name)?.state;
    return Boolean(state?.unsaved && state.error);
  });
}
