// What the playground stores with each step of the history: a line of JSON, then a file's bytes if the
// step opened one. Typing "ab" at offset 7 leaves the note `[7,7,9,9]`.

import type { History, Span } from "coppice-html";

export interface OpenedFile {
  readonly name: string;
  /** The one that the user chose. */
  readonly encoding?: string;
  readonly bytes: Uint8Array;
}

export interface Note {
  /** The selection before the step, in its parent's source. Undo goes back to it. */
  readonly before: Span;
  readonly after: Span;
  readonly file?: OpenedFile;
}

export function setNote(history: History, id: number, { before, after, file }: Note): void {
  const fields = [before.start, before.end, after.start, after.end, ...(file ? [file.name, file.encoding] : [])];
  const line = new TextEncoder().encode(`${JSON.stringify(fields)}\n`);
  const data = new Uint8Array(line.length + (file?.bytes.length ?? 0));
  data.set(line);
  data.set(file?.bytes ?? [], line.length);
  history.setData(id, data);
}

/** Null if the step has none, or one that cannot be read. */
export function noteOf(history: History, id: number): Note | null {
  const data = history.data(id) ?? new Uint8Array();
  const lineEnd = data.indexOf(10);
  try {
    const [a, b, c, d, name, encoding] = JSON.parse(new TextDecoder().decode(data.subarray(0, lineEnd)));
    if (![a, b, c, d].every(Number.isInteger)) return null;
    const file = typeof name === "string" ? { name, encoding: encoding ?? undefined, bytes: data.subarray(lineEnd + 1) } : undefined;
    return { before: { start: a, end: b }, after: { start: c, end: d }, file };
  } catch {
    return null;
  }
}

/** The file of a page that came from none. */
export const NO_FILE: OpenedFile = { name: "page.html", bytes: new Uint8Array() };

/** The file that the version `from` descends from. */
export function fileOf(history: History, from: number | null = history.currentId): OpenedFile {
  for (let id = from; id !== null; id = history.step(id).parent) {
    const file = noteOf(history, id)?.file;
    if (file) return file;
  }
  return NO_FILE;
}
