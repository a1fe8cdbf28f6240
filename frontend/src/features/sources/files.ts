// What was dropped or chosen, as files with their paths.

import { count } from "@/lib/format";

export interface Picked {
  path: string;
  file: File;
}

/** The server's limits. Past them it would stop reading, which a browser reports only as a lost connection. */
const MAX_FILES = 20_000;
const MAX_MEGABYTES = 128;

/** The server drops more, but these would be most of what is sent. */
const CLUTTER = /(^|\/)(\.|(__MACOSX|node_modules)(\/|$))|\.(pdf|o|obj|elf|exe|png|jpg)$/i;

function withinLimits(picked: Picked[]): Picked[] {
  if (picked.length === 0) throw new Error("There are no files in that.");
  if (picked.length > MAX_FILES) throw new Error(`A source may have at most ${count(MAX_FILES)} files.`);
  if (picked.reduce((sum, { file }) => sum + file.size, 0) > MAX_MEGABYTES * 2 ** 20)
    throw new Error(`A source may have at most ${MAX_MEGABYTES} MB.`);
  return picked;
}

async function collect(entry: FileSystemEntry, picked: Picked[]): Promise<void> {
  const path = entry.fullPath.replace(/^\//, "");
  if (CLUTTER.test(path) || picked.length > MAX_FILES) return;
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    picked.push({ path, file });
    return;
  }
  // A reader gives a folder's entries a hundred at a time.
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return;
    for (const inner of batch) await collect(inner, picked);
  }
}

export function chosen(files: Iterable<File>): Promise<Picked[]> {
  const picked = [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  return Promise.resolve(picked.filter(({ path }) => !CLUTTER.test(path))).then(withinLimits);
}

/** Call it during the event: afterwards the browser has emptied the transfer. */
export async function dropped(transfer: DataTransfer): Promise<Picked[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.length === 0) return chosen(transfer.files);
  const picked: Picked[] = [];
  for (const entry of entries) await collect(entry, picked);
  return withinLimits(picked);
}
