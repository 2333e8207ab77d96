// Opening a file and downloading a version. The step that opens a file keeps its bytes, since they say
// how every later version is to be stored.

import { EncodingError, type Html, parse } from "coppice-html";

import { ask, find, make, messageOf } from "./dom.js";
import type { Editor } from "./editor.js";
import { type OpenedFile, fileOf, noteOf } from "./notes.js";
import { caretAt, editBetween } from "./text.js";

/** A browser has no list of the encodings that it knows. */
const ENCODINGS = `utf-8 utf-16le utf-16be windows-1250 windows-1251 windows-1252 windows-1253 windows-1254 windows-1255
  windows-1256 windows-1257 windows-1258 windows-874 iso-8859-2 iso-8859-3 iso-8859-4 iso-8859-5 iso-8859-6 iso-8859-7
  iso-8859-8 iso-8859-10 iso-8859-13 iso-8859-14 iso-8859-15 iso-8859-16 koi8-r koi8-u ibm866 macintosh x-mac-cyrillic
  shift_jis euc-jp iso-2022-jp gbk gb18030 big5 euc-kr`.split(/\s+/);

/** An encoding that has no letters beyond ASCII, so that any other is written as a character reference. */
const ASCII_ONLY = "x-user-defined";

const read = ({ bytes, name, encoding }: OpenedFile): Html => parse(bytes, { name, encoding });

/** Adds the file as a version, so that opening one loses nothing. It asks about an encoding that is in doubt. */
export async function openFile(editor: Editor, file: OpenedFile): Promise<void> {
  const page = read(file);
  if (page.encodingDoubt) return chooseEncoding(editor, file);
  editor.commit(`Open ${file.name}`, { page, file, selection: caretAt(0) });
}

/** Opens the file, or the current one afresh, in the encoding in which the user finds that it reads rightly. */
export async function chooseEncoding(editor: Editor, another?: OpenedFile): Promise<void> {
  const file = another ?? fileOf(editor.history);
  if (!file.bytes.length) throw new Error("Open a file first.");
  const [list, found] = [find<HTMLSelectElement>("#encoding-dialog select"), read(file)];
  const names = new Set([...ENCODINGS, found.encoding ?? "utf-8"]);
  list.replaceChildren(...Array.from(names, (name) => new Option(name, name, name === found.encoding)));
  const show = (page: Html) => {
    find("#encoding-doubt").textContent = page.encodingDoubt;
    find("#encoding-sample").textContent = page.toSource().match(/[^<>\n]{0,30}[^\t-~][^<>\n]{0,50}/gu)?.slice(0, 6).join("\n") ?? "All its text is ASCII.";
    page.free();
  };
  find("#encoding-edits").hidden = noteOf(editor.history, editor.history.currentId)?.file !== undefined || another !== undefined;
  list.onchange = () => show(read({ ...file, encoding: list.value }));
  if (!(await ask("#encoding-dialog", () => show(found)))) return;
  const chosen = { ...file, encoding: list.value };
  editor.commit(`Open ${file.name}`, { page: read(chosen), file: chosen, selection: caretAt(0) });
}

export async function download({ history, page, source }: Editor): Promise<void> {
  const file = fileOf(history);
  let bytes: BlobPart;
  try {
    bytes = storedAs(file, page, source.text);
  } catch (error) {
    if (!(error instanceof EncodingError)) throw error;
    find("#unstorable").textContent = messageOf(error);
    if (!(await ask("#utf8-dialog"))) return;
    // The mark overrules whatever the page declares.
    bytes = `\uFEFF${source.text}`;
  }
  const link = make("a", { href: URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" })), download: file.name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The bytes of `file` once its source is `text`, which is that of `page`. */
function storedAs(file: OpenedFile, page: Html, text: string): Uint8Array<ArrayBuffer> {
  // Nothing would tell a browser how to read the first "é" in a page that is ASCII and declares no encoding.
  const isDeclared = page.selectFirst("meta[charset], meta[http-equiv='content-type' i][content*='charset' i]");
  const staysAscii = !isDeclared && !file.encoding && /\.html?$/i.test(file.name) && file.bytes.every((byte) => byte < 128);
  const original = read(staysAscii ? { ...file, encoding: ASCII_ONLY } : file);
  const edit = editBetween(original.toSource(), text);
  return original.splice(edit, edit.text).toBytes();
}
