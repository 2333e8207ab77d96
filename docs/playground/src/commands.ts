// The commands on a selection. Each makes the next version, or throws to say why there is none.

import { Edit, type Node, type Span } from "coppice-html";

import { ask, find } from "./dom.js";
import type { Editor } from "./editor.js";
import { noteOf } from "./notes.js";
import type { VisualPane } from "./visual-pane.js";

const HEADINGS = "h1, h2, h3, h4, h5, h6";

function requireText({ start, end }: Span): void {
  if (start === end) throw new Error("Select some text first.");
}

export function toggleBold(editor: Editor): void {
  requireText(editor.source.selection);
  const page = editor.page.toggleMark(editor.source.selection, "strong");
  editor.commit("Bold", { page, selection: page.selection });
}

async function askAddress(old: string | null | undefined): Promise<string | null> {
  const field = find<HTMLInputElement>("#link-dialog input");
  field.defaultValue = old ?? "";
  const href = (await ask("#link-dialog", () => field.select()))?.get("href");
  return typeof href === "string" ? href : null;
}

/** The same as `link`, in the visual pane. */
export async function linkVisually(visual: VisualPane): Promise<void> {
  if (!visual.href && !visual.hasSelection) throw new Error("Select some text first.");
  const href = await askAddress(visual.href);
  if (href !== null) visual.setLink(href);
}

/** Links the selection, or changes the address of the link that it is in. */
export async function link(editor: Editor): Promise<void> {
  const { selection } = editor.source;
  const around = editor.page.nodeAt(selection.start)?.closest("a[href]");
  const own = selection.end <= (around?.span?.end ?? -1) ? around : null;
  if (!own) requireText(selection);
  const href = await askAddress(own?.attribute("href"));
  if (href === null) return;
  const page = own ? editor.page.edit(own, Edit.setAttribute("href", href)) : editor.page.wrapRange(selection, "a", { href });
  editor.commit("Link", { page, selection: page.selection });
}

/** Makes the selected paragraphs headings, or if all are headings, paragraphs. */
export function toggleHeading(editor: Editor): void {
  const { history, page, source } = editor;
  // Renaming back would not do for a second press: an `<H1>` would return as an `<h2>`.
  const made = history.step(history.currentId).label === "Heading" && noteOf(history, history.currentId)?.after;
  if (made && made.start === source.selection.start && made.end === source.selection.end) return editor.undo();

  const blocks = selectedBlocks(editor);
  if (blocks.length === 0) throw new Error("Put the caret in a paragraph or a heading first.");
  const paragraphs = blocks.filter((block) => block.name === "p");
  const [targets, name] = paragraphs.length > 0 ? [paragraphs, "h2"] : [blocks, "p"];
  const next = page.editAll(targets.map((block) => [block, Edit.rename(name)]));
  // A selection that ends in a tag cannot be followed, since the tag is new.
  const [first, last] = [blocks[0], blocks.at(-1)].map((block) => block && next.follow(block)?.span);
  const isInText = blocks.length === 1 && [source.selection.start, source.selection.end].every((at) => page.textAt(at)?.closest(`p, ${HEADINGS}`)?.isSharedWith(blocks[0] as Node));
  editor.commit("Heading", { page: next, selection: isInText || !first || !last ? null : { start: first.start, end: last.end } });
}

function selectedBlocks({ page, source }: Editor): Node[] {
  // A `<p>` with no end tag runs on to the next block, so white space at either end selects nothing.
  const selected = source.text.slice(source.selection.start, source.selection.end);
  const start = source.selection.end - selected.trimStart().length;
  const end = start + selected.trim().length;
  const blocks = page.select(`p, ${HEADINGS}`);
  const touched = blocks.filter(({ span }) => span && span.start < Math.max(end, start + 1) && start < span.end);
  return touched.length > 0 || start < end ? touched : blocks.filter(({ span }) => span?.end === start);
}
