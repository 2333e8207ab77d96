// The CodeMirror pane. It has no history of its own, and all its offsets are those of the source.

import { defaultKeymap } from "@codemirror/commands";
import { html } from "@codemirror/lang-html";
import { syntaxHighlighting } from "@codemirror/language";
import { lintGutter, lintKeymap, openLintPanel, setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Transaction } from "@codemirror/state";
import { Decoration, EditorView, drawSelection, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Diagnostic, Span, TextEdit } from "coppice-html";

export interface SourceListener {
  /** The user typed. The edits are in the old text, in order. False rejects them. */
  typed(edits: readonly TextEdit[]): boolean;
  /** The user moved the caret without typing. */
  moved(): void;
}

const MATCH = Decoration.mark({ class: "match" });

export class SourcePane {
  readonly #view: EditorView;
  readonly #listener: SourceListener;
  readonly #marks = new Compartment();

  constructor(parent: Element, source: string, listener: SourceListener) {
    this.#listener = listener;
    this.#view = new EditorView({
      parent,
      state: this.#stateOf(source),
      dispatchTransactions: (transactions) => transactions.forEach((it) => this.#fromUser(it)),
    });
  }

  #stateOf(source: string): EditorState {
    // Left to itself, CodeMirror would turn every kind of line end into one.
    const lineEnd = source.split("\r\n").length * 2 > source.split("\n").length + 1 ? "\r\n" : "\n";
    const extensions = [
      EditorState.lineSeparator.of(lineEnd),
      EditorView.clipboardInputFilter.of((text) => text.replace(/\r?\n/g, lineEnd)),
      EditorView.contentAttributes.of({ "aria-label": "Source" }),
      EditorView.lineWrapping,
      [lineNumbers(), lintGutter(), drawSelection(), highlightActiveLine(), this.#marks.of([])],
      [html({ autoCloseTags: false }), syntaxHighlighting(classHighlighter)],
      keymap.of([...defaultKeymap, ...lintKeymap]),
    ];
    return EditorState.create({ doc: source, extensions });
  }

  #fromUser(transaction: Transaction): void {
    const edits: TextEdit[] = [];
    transaction.changes.iterChanges((from, to, _newFrom, _newTo, inserted) => {
      const text = inserted.sliceString(0, undefined, transaction.startState.lineBreak);
      edits.push({ start: this.#offset(from), end: this.#offset(to), text });
    });
    if (edits.length > 0 && !this.#listener.typed(edits)) return;
    this.#view.update([transaction]);
    if (edits.length === 0 && transaction.selection) this.#listener.moved();
  }

  /** CodeMirror counts a line end as one position, even if it is CRLF. */
  #offset(position: number): number {
    const { doc, lineBreak } = this.#view.state;
    return position + (lineBreak.length - 1) * (doc.lineAt(position).number - 1);
  }

  #position(offset: number): number {
    let [low, high] = [0, Math.min(offset, this.#view.state.doc.length)];
    if (this.#offset(high) <= offset) return high;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.#offset(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  #range({ start, end }: Span): { from: number; to: number } {
    return { from: this.#position(start), to: this.#position(end) };
  }

  get selection(): Span {
    const { from, to } = this.#view.state.selection.main;
    return { start: this.#offset(from), end: this.#offset(to) };
  }

  select(span: Span): void {
    const { from, to } = this.#range(span);
    const effects = EditorView.scrollIntoView(from, { yMargin: 60 });
    this.#view.update([this.#view.state.update({ selection: { anchor: from, head: to }, effects })]);
  }

  /** Shows another version's `source`, to which `edits` lead. Making only those keeps the scroll. */
  show(source: string, edits: readonly TextEdit[]): void {
    const changes = edits.map((edit) => ({ ...this.#range(edit), insert: edit.text }));
    const transaction = this.#view.state.update({ changes });
    const state = this.#stateOf(source);
    // Edits cannot change the kind of line end, or cut a CRLF in two.
    if (transaction.state.doc.eq(state.doc) && transaction.state.lineBreak === state.lineBreak) {
      this.#view.update([transaction]);
    } else {
      this.#view.setState(state);
    }
  }

  showDiagnostics(found: readonly Diagnostic[]): void {
    const shown = found.map(({ span, message }) => ({ ...this.#range(span), severity: "warning" as const, message }));
    this.#view.dispatch(setDiagnostics(this.#view.state, shown));
  }

  listDiagnostics(): void {
    openLintPanel(this.#view);
  }

  markMatches(spans: readonly Span[]): void {
    const ranges = spans.map((span) => this.#range(span)).filter(({ from, to }) => from < to);
    const marks = Decoration.set(ranges.map(({ from, to }) => MATCH.range(from, to)), true);
    this.#view.dispatch({ effects: this.#marks.reconfigure(ranges.length ? EditorView.decorations.of(marks) : []) });
  }

  focus(): void {
    this.#view.focus();
  }
}
