import { Check, Redo2, Undo2 } from "lucide-react";
import { IconButton, Note } from "../ui/parts.tsx";
import type { History } from "./history.ts";
import type { OpenFile } from "./open-file.ts";

export function SaveStatus({ files, history }: { files: OpenFile[]; history: History }) {
  const unsaved = files.filter(({ state }) => state.unsaved);
  return (
    <>
      <span className="saved">
        {unsaved.length === 0 && <Check />}
        {unsaved.length === 0 ? "Saved" : unsaved.some(({ state }) => state.error) ? "Not saved" : "Saving…"}
      </span>
      <span className="history">
        <IconButton icon={Undo2} label="Undo" aria-disabled={history.past.length === 0} onClick={history.undo} />
        <IconButton icon={Redo2} label="Redo" aria-disabled={history.future.length === 0} onClick={history.redo} />
      </span>
    </>
  );
}

/** Why a file cannot be loaded or saved, and for a conflict, the choice. */
export function SaveTrouble({ file, history }: { file: OpenFile; history: History }) {
  const { error, unsaved } = file.state;
  if (!error) return null;
  if (error.status !== 409) {
    return (
      <Note tone="bad" title={unsaved ? "Your edits cannot be saved" : undefined}>
        {unsaved && "They are still in this tab, and can be copied from File. "}
        {error.message}
      </Note>
    );
  }
  function takeOther(): void {
    history.mark(file);
    void file.load();
  }
  return (
    <Note tone="bad" title="This file was changed somewhere else">
      Your latest edits to <code>{file.name}</code> are not saved yet. Which version should stay?
      <div className="inline">
        <button type="button" className="button" onClick={file.overwrite}>
          Keep mine
        </button>
        <button type="button" className="button" onClick={takeOther}>
          Take the other
        </button>
      </div>
    </Note>
  );
}
