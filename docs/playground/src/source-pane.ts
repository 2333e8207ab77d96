// The CodeMirror pane. It has no history of its own, all its offsets are those of the source, and each
// line keeps the line end that it has there.

import { defaultKeymap } from "@codemirror/commands";
import { html } from "@codemirror/lang-html";
import { syntaxHighlighting } from "@codemirror/language";
import { lintGutter, lintKeymap, openLintPanel, setDiagnostics } from "@codemirror/lint";
import { openSearchPanel, search, searchKeymap } from "@codemirror/search";
import { Compartment, type Transaction, type TransactionSpec } from "@codemirror/state";
import { Decoration, EditorView, drawSelection, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Diagnostic, Span, TextEdit } from "coppice-html";

import { Positions, editBetween, splitsPair } from "./text.js";

export interface SourceListener {
  /** The user typed, or replaced matches of a search. The edits, which are in order, and the selection `before` are in the old text. */
  typed(edits: readonly TextEdit[], before: Span, isReplacing: boolean): void;
  /** The user moved the caret without typing. */
  moved(): void;
}

const MATCH = Decoration.mark({ class: "match" });

/** Left to itself CodeMirror scrolls the window too, which on a phone takes away the button just tapped. */
const scrollOnlyThePane = EditorView.scrollHandler.of((view, { head }) => {
  if (view.hasFocus) return false;
  const pane = view.scrollDOM.getBoundingClientRect();
  const top = view.documentTop + view.lineBlockAt(head).top;
  // In a wrapped line, only the DOM knows how far down the caret is. It may not be read in this phase.
  const { node, offset } = view.domAtPos(head);
  const range = document.createRange();
  range.setStart(node, offset);
  const caret = (range.getClientRects()[0]?.top ?? top) - pane.top;
  if (caret < 0 || caret > pane.height - 2 * view.defaultLineHeight) view.scrollDOM.scrollTop += caret - pane.height / 3;
  return true;
});

export class SourcePane {
  readonly #view: EditorView;
  readonly #listener: SourceListener;
  readonly #marks = new Compartment();
  #text = "";
  #positions = new Positions("");

  constructor(parent: Element, listener: SourceListener) {
    this.#listener = listener;
    this.#view = new EditorView({
      parent,
      extensions: [
        [EditorView.contentAttributes.of({ "aria-label": "Source" }), EditorView.lineWrapping, scrollOnlyThePane],
        [lineNumbers(), lintGutter(), drawSelection(), highlightActiveLine(), search({ top: true }), this.#marks.of([])],
        [html({ autoCloseTags: false }), syntaxHighlighting(classHighlighter)],
        keymap.of([...searchKeymap, ...defaultKeymap, ...lintKeymap]),
      ],
      dispatchTransactions: (transactions) => transactions.forEach((it) => this.#fromUser(it)),
    });
  }

  get text(): string {
    return this.#text;
  }

  get selection(): Span {
    const { from, to } = this.#view.state.selection.main;
    return { start: this.#positions.offsetOf(from), end: this.#positions.offsetOf(to) };
  }

  #fromUser(transaction: Transaction): void {
    const [before, edits] = [this.selection, [] as TextEdit[]];
    transaction.changes.iterChanges((from, to, _newFrom, _newTo, inserted) => {
      const [start, end] = [this.#positions.offsetOf(from), this.#positions.offsetOf(to)];
      edits.push({ start, end, text: inserted.sliceString(0, undefined, inserted.lines > 1 ? this.#lineEndAt(start) : "") });
    });
    if (edits.length > 0) this.#setText(edits.reduceRight((all, it) => all.slice(0, it.start) + it.text + all.slice(it.end), this.#text));
    this.#view.update([transaction]);
    // Deleting the "a" of "\ra\n" makes one line end out of two.
    if (this.#positions.positionOf(this.#text.length) !== transaction.newDoc.length) {
      this.#update({ changes: editOf(transaction.newDoc.toString(), this.#text) });
    }
    if (edits.length > 0) this.#listener.typed(edits, before, transaction.isUserEvent("input.replace"));
    else if (transaction.selection) this.#listener.moved();
  }

  /** That of the line at `offset`, or in the last line that of the first. */
  #lineEndAt(offset: number): string {
    const lineEnd = /\r\n?|\n/;
    return (this.#text.slice(offset).match(lineEnd) ?? this.#text.match(lineEnd))?.[0] ?? "\n";
  }

  #setText(text: string): void {
    this.#text = text;
    this.#positions = new Positions(text);
  }

  /** Changes the view without telling the listener. */
  #update(spec: TransactionSpec): void {
    this.#view.update([this.#view.state.update(spec)]);
  }

  /** A span may come from storage, so it is brought within the text. */
  #range({ start, end }: Span): { from: number; to: number } {
    const position = (offset: number) => {
      const within = Math.max(0, Math.min(offset, this.#text.length));
      return this.#positions.positionOf(splitsPair(this.#text, within) ? within - 1 : within);
    };
    return { from: position(start), to: position(end) };
  }

  /** Selects `span`, and scrolls it into view. */
  select(span: Span): void {
    const { from, to } = this.#range(span);
    this.#update({ selection: { anchor: from, head: to }, effects: EditorView.scrollIntoView(from, { yMargin: 60 }) });
  }

  /** Shows another version. Changing only what differs keeps the scroll. */
  show(text: string): void {
    if (text === this.#text) return;
    this.#setText(text);
    this.#update({ changes: editOf(this.#view.state.doc.toString(), text) });
  }

  showDiagnostics(found: readonly Diagnostic[]): void {
    const shown = found.map(({ span, sentence }) => ({ ...this.#range(span), severity: "warning" as const, message: sentence }));
    this.#update(setDiagnostics(this.#view.state, shown));
  }

  markMatches(spans: readonly Span[]): void {
    const ranges = spans.map((span) => this.#range(span)).filter(({ from, to }) => from < to);
    const marks = Decoration.set(ranges.map(({ from, to }) => MATCH.range(from, to)), true);
    this.#update({ effects: this.#marks.reconfigure(ranges.length ? EditorView.decorations.of(marks) : []) });
  }

  listDiagnostics(): void {
    openLintPanel(this.#view);
  }

  search(): void {
    openSearchPanel(this.#view);
  }

  focus(): void {
    this.#view.focus();
  }
}

/** CodeMirror's change from the text that it has, in which every line end is "\n", to `source`. */
function editOf(shown: string, source: string) {
  const { start, end, text } = editBetween(shown, source.replace(/\r\n?/g, "\n"));
  return { from: start, to: end, insert: text };
}
