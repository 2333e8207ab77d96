// Opening a file and downloading a version. Each version has its file's details as the step's data,
// unless they are its parent's.

import { type History, decode, parse } from "coppice-html";

import { make } from "./dom.js";

interface Details {
  readonly name: string;
  readonly hasMark: boolean;
}

/** Adds the file as a version, so that opening one loses nothing. Returns any notice for the user. */
export function openFile(history: History, name: string, bytes: Uint8Array): string {
  const { text, encoding } = decode(bytes);
  const id = history.commit(parse(text), `Open ${name}`);
  // A browser can write only UTF-8. The mark overrules whatever else the page declares.
  const hasMark = encoding !== "utf-8" || bytes.subarray(0, 3).join() === "239,187,191";
  history.setData(id, new TextEncoder().encode(JSON.stringify({ name, hasMark } satisfies Details)));
  return encoding === "utf-8" ? "" : `${name} is in ${encoding}. It will be downloaded as UTF-8, with a byte order mark.`;
}

export function download(history: History): void {
  const { name, hasMark } = detailsOf(history);
  const file = new Blob([hasMark ? "\uFEFF" : "", history.current.toSource()], { type: "text/html" });
  const link = make("a", { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function detailsOf(history: History): Details {
  for (let id: number | null = history.currentId; id !== null; id = history.step(id).parent) {
    const data = history.data(id);
    if (data?.length) return JSON.parse(new TextDecoder().decode(data)) as Details;
  }
  return { name: "page.html", hasMark: false };
}
