// A Tiptap editor on the page. Tiptap drops and respells much of what it loads, so its HTML never
// becomes the source: `reconcile` makes just the user's edit there.

import { Editor as Tiptap } from "@tiptap/core";
import Image from "@tiptap/extension-image";
import { TableKit } from "@tiptap/extension-table";
import type { EditorState } from "@tiptap/pm/state";
import StarterKit from "@tiptap/starter-kit";
import { ConflictError, type Html, parse, reconcile } from "coppice-html";

import { messageOf, say } from "./dom.js";
import type { Editor } from "./editor.js";

/** Each key writes out and reconciles the whole page, which in a longer one is too slow for typing. */
const MOST_CHARACTERS = 300_000;
const TOO_LONG = `<p>The visual editor takes pages of up to ${MOST_CHARACTERS.toLocaleString("en")} characters.</p>`;

export class VisualPane {
  readonly #editor: Editor;
  readonly #tiptap: Tiptap;
  /** The version that Tiptap was given, and what it made of that before any edit. */
  #opened: { original: Html; loaded: Html } | null = null;
  /** The last state of Tiptap that reached the source, and that source. */
  #agreed: { state: EditorState; source: string } | null = null;

  constructor(element: HTMLElement, editor: Editor) {
    this.#editor = editor;
    // Undo is the playground's, and nothing is to be added that the user did not ask for.
    const link = { openOnClick: false, autolink: false, HTMLAttributes: { target: null, rel: null } };
    const basics = StarterKit.configure({ undoRedo: false, trailingNode: false, link });
    this.#tiptap = new Tiptap({
      element,
      extensions: [basics, TableKit, Image.configure({ inline: true, allowBase64: true })],
      editorProps: { attributes: { "aria-label": "Visual editor" } },
      onUpdate: () => this.#edited(),
    });
    // Until Tiptap has the source as it is now, an edit here would undo the typing there.
    element.addEventListener("focusin", () => this.show());
  }

  /** Loads the current version, unless that came from here. */
  show(): void {
    const source = this.#editor.source.text;
    if (source === this.#agreed?.source) return;
    const [fits, { from }] = [source.length <= MOST_CHARACTERS, this.#tiptap.state.selection];
    this.#tiptap.setEditable(fits, false);
    this.#tiptap.chain().setContent(fits ? source : TOO_LONG, { emitUpdate: false }).setTextSelection(from).run();
    for (const page of Object.values(this.#opened ?? {})) page.free();
    this.#opened = { original: this.#editor.history.current, loaded: parse(this.#tiptap.getHTML()) };
    this.#agreed = { state: this.#tiptap.state, source };
  }

  #edited(): void {
    if (!this.#opened || !this.#agreed) return;
    const saved = parse(this.#tiptap.getHTML());
    try {
      const edited = reconcile(this.#opened.original, this.#opened.loaded, saved);
      const source = edited.toSource();
      edited.free();
      this.#editor.typeText("Visual edit", source);
      this.#agreed = { state: this.#tiptap.state, source };
    } catch (error) {
      this.#tiptap.view.updateState(this.#agreed.state);
      say(error instanceof ConflictError ? "That edit has no one place in the source, so make it there." : messageOf(error));
    } finally {
      saved.free();
    }
  }
}
