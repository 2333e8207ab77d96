// The editor's loop. The history is the only state: whatever changes it, the panes then show its
// current version.

import { type History, type Html, type Span, type TextEdit, textEdits } from "coppice-html";

import { counted, find, messageOf, say } from "./dom.js";
import type { Preview } from "./preview.js";
import { isRecipe, matchesOf } from "./query.js";
import { SourcePane } from "./source-pane.js";
import type { Storage } from "./storage.js";
import { UndoTree, formatBytes } from "./undo-tree.js";

/** A pause of this many milliseconds ends a step of typing, and saves it. */
const PAUSE = 700;
/** In a page of more characters, the other panes wait for a short pause in typing. */
const LARGE_PAGE = 100_000;
const SHORT_PAUSE = 200;
const MOST_DIAGNOSTICS = 1000;

export class Editor {
  readonly history: History;
  readonly source: SourcePane;
  readonly tree: UndoTree;
  readonly #preview: Preview;
  readonly #storage: Storage | null;
  /** The version that the source pane shows. */
  #page: Html;
  #length: number;
  /** Timers, or 0 when the panes are up to date and when all is saved. */
  #refreshing = 0;
  #saving = 0;

  constructor(history: History, preview: Preview, storage: Storage | null) {
    this.history = history;
    this.#preview = preview;
    this.#storage = storage;
    this.#page = history.current;
    const text = this.#page.toSource();
    this.#length = text.length;
    this.source = new SourcePane(find("#editor"), text, {
      typed: (edits) => this.#type(edits),
      moved: () => this.showCaret(),
    });
    this.tree = new UndoTree(find("#tree"), {
      jump: (id) => this.change(() => history.jump(id).free()),
      picked: () => this.#enableButtons(),
    });
    this.#refresh();
  }

  get page(): Html {
    return this.#page;
  }

  #type(edits: readonly TextEdit[]): boolean {
    let page: Html;
    try {
      page = edits.reduceRight((version, edit) => version.splice(edit, edit.text), this.#page);
    } catch (error) {
      say(messageOf(error));
      return false;
    }
    this.history.commitMerging(page, "Typing");
    this.#page.free();
    this.#page = page;
    for (const { start, end, text } of edits) this.#length += text.length - (end - start);
    clearTimeout(this.#refreshing);
    this.#refreshing = setTimeout(() => this.#refresh(), this.#length > LARGE_PAGE ? SHORT_PAUSE : 0);
    this.#saveSoon();
    return true;
  }

  /** Commits what a command makes of the page and the selection. */
  run(label: string, command: (page: Html, selection: Span) => Html): void {
    const next = command(this.#page, this.source.selection);
    // A version that cannot be written back throws here, and never enters the history.
    if (next.toSource() === this.#page.toSource()) throw new Error("That changes nothing here.");
    this.change(() => this.history.commit(next, label));
    next.free();
  }

  /** Shows where `move` leaves the history, with the selection carried there. */
  change(move: () => unknown): void {
    const [old, selection] = [this.#page, this.source.selection];
    move();
    this.#page = this.history.current;
    const text = this.#page.toSource();
    this.#length = text.length;
    this.source.show(text, textEdits(old, this.#page));
    // If its text is gone, the selection stays where the text edits have put it.
    const followed = follow(selection, old, this.#page);
    if (followed) this.source.select(followed);
    old.free();
    this.#refresh();
    this.#saveSoon();
  }

  /** Selects a place that was clicked in the preview, unless that is out of date. */
  pick(span: Span): void {
    if (this.#refreshing) return;
    this.source.select(span);
    this.source.focus();
    this.showCaret();
  }

  showCaret(): void {
    if (!this.#refreshing) this.#preview.showCaret(this.source.selection.start);
  }

  showMatches(): void {
    const [query, output] = [find<HTMLTextAreaElement>("#query").value, find("#matches")];
    let spans: Span[] = [];
    try {
      const matches = matchesOf(this.#page, query);
      spans = matches.spans;
      output.textContent = query.trim() && counted(matches.count, "match", "matches");
      output.className = "";
    } catch (error) {
      output.textContent = messageOf(error);
      output.className = "failed";
    }
    find("#apply").disabled = !isRecipe(query) || output.className === "failed";
    this.source.markMatches(spans);
    this.#preview.markMatches(spans);
  }

  #refresh(): void {
    clearTimeout(this.#refreshing);
    this.#refreshing = 0;
    this.#preview.show(this.#page);
    this.showCaret();
    this.showMatches();

    const diagnostics = this.#page.diagnostics();
    this.source.showDiagnostics(diagnostics.slice(0, MOST_DIAGNOSTICS));
    find("#problems").textContent = counted(diagnostics.length, "problem");
    find("#problems").classList.toggle("failed", diagnostics.length > 0);

    this.tree.draw(this.history);
    const { ids } = this.history;
    const total = formatBytes(ids.reduce((sum, id) => sum + this.history.cost(id), 0));
    const page = counted(this.#length, "character");
    find("#total").textContent = `The page has ${page}, and its history keeps ${total}.`;
    this.#enableButtons();
  }

  #enableButtons(): void {
    const { picked } = this.tree;
    const [only] = picked.length === 1 ? picked : [];
    find("#undo").disabled = !this.history.canUndo;
    find("#redo").disabled = !this.history.canRedo;
    find("#redline").disabled = find("#merge").disabled = picked.length !== 2;
    find("#revert").disabled = only === undefined || this.history.step(only).parent === null;
  }

  #saveSoon(): void {
    if (this.#storage) find("#saved").textContent = "Saving…";
    clearTimeout(this.#saving);
    this.#saving = setTimeout(() => void this.save(), PAUSE);
  }

  /** Ends the step of typing, and saves what is not saved yet. */
  async save(): Promise<void> {
    if (!this.#saving) return;
    clearTimeout(this.#saving);
    this.#saving = 0;
    this.history.endRun();
    if (!this.#storage) return;
    try {
      await this.#storage.save(this.history, this.#page.toSource(), this.source.selection);
      if (!this.#saving) find("#saved").textContent = "Saved";
    } catch (error) {
      const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
      find("#saved").textContent = "Not saved";
      say(`${isFull ? "Storage is full" : `Storage failed (${messageOf(error)})`}. The page is still here; download it to keep it.`);
    }
  }
}

function follow(selection: Span, old: Html, page: Html): Span | null {
  if (selection.start < selection.end) return page.followRange(old, selection);
  const caret = page.followOffset(old, selection.start);
  return caret === null ? null : { start: caret, end: caret };
}
