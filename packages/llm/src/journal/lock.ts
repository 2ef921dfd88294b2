import { rmSync, statSync } from "node:fs";
import { InputError } from "@sondage/core";
import Database from "libsql";

/**
 * Claims a journal for one writer, and returns the function that gives it up. The claim is an exclusive transaction
 * on an empty file beside the journal, so the operating system frees it however the process ends.
 */
export function lockJournal(path: string): () => void {
  const file = `${path}-lock`;
  const inode = () => statSync(file, { throwIfNoEntry: false })?.ino;
  const lock = new Database(file);
  const opened = inode();
  try {
    lock.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
  } catch (error) {
    lock.close();
    if ((error as { code?: string }).code !== "SQLITE_BUSY") throw error;
    throw new InputError(`Another run is writing to ${path}. Wait for it to end, or use another folder.`);
  }
  if (opened === undefined || opened !== inode()) {
    // The last writer removed the file as it left, so this lock guards nothing.
    lock.close();
    return lockJournal(path);
  }
  return () => {
    // Removing the file while it is still held keeps the claim exclusive. Windows cannot remove an open file.
    if (process.platform !== "win32") rmSync(file, { force: true });
    lock.close();
  };
}
