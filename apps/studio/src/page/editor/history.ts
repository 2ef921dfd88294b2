import type { OpenFile } from "./open-file.ts";

const REMEMBERED = 100;

interface Version {
  file: OpenFile;
  text: string;
}

/** The edits to a study's files, in the order that they were made, to undo and redo. */
export class History {
  readonly past: Version[] = [];
  readonly future: Version[] = [];

  /** Makes the file's present text one to come back to. */
  mark(file: OpenFile): void {
    this.past.push({ file, text: file.state.text! });
    if (this.past.length > REMEMBERED) this.past.shift();
    this.future.length = 0;
  }

  write(file: OpenFile, text: string): void {
    if (text === file.state.text) return;
    // A burst of typing is undone as one.
    const typing = file.state.unsaved && !file.state.error && this.past.at(-1)?.file === file;
    if (!typing || this.future.length > 0) this.mark(file);
    file.write(text);
  }

  readonly undo = (): void => travel(this.past, this.future);
  readonly redo = (): void => travel(this.future, this.past);
}

function travel(from: Version[], to: Version[]): void {
  const version = from.pop();
  if (!version) return;
  to.push({ file: version.file, text: version.file.state.text! });
  version.file.write(version.text);
}
