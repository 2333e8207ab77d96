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
import { offsetAfter } from "./text.js";

/** Each key writes out and reconciles the whole page, which in a longer one is too slow for typing. */
const MOST_CHARACTERS = 300_000;
const TOO_LONG = `<p>The visual editor takes pages of up to ${MOST_CHARACTERS.toLocaleString("en")} characters.</p>`;

export class VisualPane {
  readonly #editor: Editor;
  readonly #tiptap: Tiptap;
  /**
   * The last state of Tiptap that reached the source, with its HTML, and that version. Each edit is
   * reconciled from here. Taken all together, two retyped paragraphs could look like one that moved.
   */
  #agreed: { state: EditorState; loaded: Html; original: Html; source: string } | null = null;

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

  /** Loads the current version, unless that came from here. The caret stays with its text. */
  show(): void {
    const source = this.#editor.source.text;
    if (source === this.#agreed?.source) return;
    const [fits, { doc, selection }] = [source.length <= MOST_CHARACTERS, this.#tiptap.state];
    this.#tiptap.setEditable(fits, false);
    this.#tiptap.commands.setContent(fits ? source : TOO_LONG, { emitUpdate: false });
    const { content } = this.#tiptap.state.doc;
    const [start, ends] = [doc.content.findDiffStart(content) ?? 0, doc.content.findDiffEnd(content) ?? { a: 0, b: 0 }];
    // In "aa" becoming "a", what the two begin with overlaps what they end with.
    const overlap = Math.max(0, start - Math.min(ends.a, ends.b));
    this.#tiptap.commands.setTextSelection(offsetAfter(selection.from, { start, end: ends.a + overlap }, ends.b + overlap));
    this.#agree(parse(this.#tiptap.getHTML()));
  }

  /** The address of the link at the caret, if there is one. */
  get href(): string | undefined {
    return this.#tiptap.getAttributes("link").href;
  }

  get hasSelection(): boolean {
    return !this.#tiptap.state.selection.empty;
  }

  toggleBold(): void {
    this.#tiptap.chain().focus().toggleBold().run();
  }

  toggleHeading(): void {
    const chain = this.#tiptap.chain().focus();
    (this.#tiptap.isActive("heading") ? chain.setParagraph() : chain.setHeading({ level: 2 })).run();
  }

  setLink(href: string): void {
    this.#tiptap.chain().focus().extendMarkRange("link").setLink({ href }).run();
  }

  #agree(loaded: Html): void {
    this.#agreed?.loaded.free();
    this.#agreed?.original.free();
    this.#agreed = { state: this.#tiptap.state, loaded, original: this.#editor.history.current, source: this.#editor.source.text };
  }

  #edited(): void {
    if (!this.#agreed) return;
    const saved = parse(this.#tiptap.getHTML());
    try {
      const edited = reconcile(this.#agreed.original, this.#agreed.loaded, saved);
      const source = edited.toSource();
      edited.free();
      this.#editor.typeText("Visual edit", source);
      this.#agree(saved);
    } catch (error) {
      saved.free();
      this.#tiptap.view.updateState(this.#agreed.state);
      say(error instanceof ConflictError ? "That edit has no one place in the source, so make it there." : messageOf(error));
    }
  }
}
