// The editor's loop. The history is the only state: whatever changes it, the panes then show its
// current version.

import type { History, Html, Span, TextEdit } from "coppice-html";

import { counted, find, messageOf, say } from "./dom.js";
import { type OpenedFile, noteOf, setNote } from "./notes.js";
import { SourcePane } from "./source-pane.js";
import { caretAt, editBetween, offsetAfter } from "./text.js";

/** A pause of this many milliseconds ends a step of typing. */
const PAUSE = 700;
/** In a page of more characters, the other panes wait for a short pause in typing. */
const LARGE_PAGE = 100_000;
const SHORT_PAUSE = 300;
const MOST_DIAGNOSTICS = 1000;

export interface EditorListener {
  /** The user changed the history, which now needs saving. */
  changed(): void;
  /** It is time for the other panes to show the page. */
  refresh(): void;
  /** The caret has moved in the page that they show. */
  moved(): void;
}

/** A new version, and what is selected in it. By default that is what was selected before. */
export interface Result {
  readonly page: Html;
  readonly selection?: Span | null;
  readonly file?: OpenedFile;
}

export class Editor {
  readonly source: SourcePane;
  readonly #listener: EditorListener;
  #history: History;
  /** The version that the source pane shows. */
  #page: Html;
  /** A timer, or 0 when the other panes are up to date. */
  #refreshing = 0;
  #pausing = 0;

  /** It shows nothing until `adopt` is called. */
  constructor(history: History, listener: EditorListener) {
    [this.#history, this.#page, this.#listener] = [history, history.current, listener];
    this.source = new SourcePane(find("#editor"), {
      typed: (edits, before, isReplacing) => this.#typed(edits, before, isReplacing),
      moved: () => {
        say("");
        this.#history.endRun();
        if (this.isFresh) listener.moved();
      },
    });
  }

  get history(): History {
    return this.#history;
  }

  get page(): Html {
    return this.#page;
  }

  /** Whether the other panes show the page as it is now. */
  get isFresh(): boolean {
    return !this.#refreshing;
  }

  /** Goes on with another history. If another tab saved that, the selection here stays with its text. */
  adopt(history: History, { keepSelection = false } = {}): void {
    if (history !== this.#history) this.#history.free();
    this.#history = history;
    history.endRun();
    if (!keepSelection) return this.#show(noteOf(history, history.currentId)?.after);
    const edit = editBetween(this.source.text, history.current.toSource());
    const moved = (offset: number) => offsetAfter(offset, edit, edit.start + edit.text.length);
    this.#show({ start: moved(this.source.selection.start), end: moved(this.source.selection.end) });
  }

  /** Typing, done in another pane, that has made the source into `text`. */
  typeText(label: string, text: string): void {
    if (text === this.source.text) return;
    const edit = editBetween(this.source.text, text);
    const page = this.#page.splice(edit, edit.text);
    this.source.show(text);
    this.source.select(caretAt(edit.start + edit.text.length));
    this.#commitTyping(label, page, edit);
  }

  #typed(edits: readonly TextEdit[], before: Span, isReplacing: boolean): void {
    try {
      const page = edits.reduceRight((page, edit) => page.splice(edit, edit.text), this.#page);
      this.#commitTyping(isReplacing ? "Replace" : "Typing", page, before);
      if (isReplacing) this.#history.endRun();
    } catch (error) {
      this.#show(before);
      say(messageOf(error));
    }
  }

  #commitTyping(label: string, page: Html, before: Span): void {
    say("");
    const id = this.#history.commitMerging(page, label);
    // A run of typing is one step, and it began where its first key was.
    setNote(this.#history, id, { before: noteOf(this.#history, id)?.before ?? before, after: this.source.selection });
    this.#page.free();
    this.#page = page;
    clearTimeout(this.#pausing);
    this.#pausing = setTimeout(() => this.#history.endRun(), PAUSE);
    clearTimeout(this.#refreshing);
    this.#refreshing = setTimeout(() => this.#refresh(), this.source.text.length > LARGE_PAGE ? SHORT_PAUSE : 0);
    this.#listener.changed();
  }

  /** Commits what a command has made of the page. */
  commit(label: string, { page, selection, file }: Result): void {
    // A version that cannot be written back throws here, and never enters the history.
    if (page.toSource() === this.source.text && !file) throw new Error("That changes nothing here.");
    const before = this.source.selection;
    const after = selection ?? follow(before, this.#page, page) ?? this.#endOfChange(page);
    setNote(this.#history, this.#history.commit(page, label), { before, after, file });
    page.free();
    this.#changed(after);
  }

  /**
   * Runs `add`, which adds a step to the history after the version `parent`, or adds none if that would
   * change nothing. The caret goes to where that version has changed. It is of `file`, if one is given.
   */
  addStep(parent: number, add: () => unknown, file?: OpenedFile): void {
    const [history, start] = [this.#history, this.#history.currentId];
    const old = history.jump(parent);
    try {
      add();
      if (history.currentId === parent) throw new Error("That changes nothing here.");
    } catch (error) {
      history.jump(start).free();
      throw error;
    }
    const { start: at, text } = editBetween(old.toSource(), history.current.toSource());
    const after = caretAt(at + text.length);
    setNote(history, history.currentId, { before: caretAt(at), after, file });
    this.#changed(after);
  }

  undo(): void {
    const undone = noteOf(this.#history, this.#history.currentId);
    if (this.#history.undo()) this.#changed(undone?.before);
  }

  redo(): void {
    if (this.#history.redo()) this.jump(this.#history.currentId);
  }

  jump(id: number): void {
    this.#history.jump(id).free();
    this.#changed(noteOf(this.#history, id)?.after);
  }

  #changed(selection: Span | undefined): void {
    this.#show(selection);
    this.#listener.changed();
  }

  #endOfChange(page: Html): Span {
    const { start, text } = editBetween(this.source.text, page.toSource());
    return caretAt(start + text.length);
  }

  #show(selection = caretAt(0)): void {
    this.#page.free();
    this.#page = this.#history.current;
    this.source.show(this.#page.toSource());
    this.source.select(selection);
    this.#refresh();
  }

  #refresh(): void {
    clearTimeout(this.#refreshing);
    this.#refreshing = 0;
    const diagnostics = this.#page.diagnostics();
    this.source.showDiagnostics(diagnostics.slice(0, MOST_DIAGNOSTICS));
    find("#problems").textContent = counted(diagnostics.length, "problem");
    find("#problems").classList.toggle("failed", diagnostics.length > 0);
    this.#listener.refresh();
  }
}

function follow(selection: Span, old: Html, page: Html): Span | null {
  if (selection.start < selection.end) return page.followRange(old, selection);
  const caret = page.followOffset(old, selection.start);
  return caret === null ? null : caretAt(caret);
}
