// The live preview: the sanitized page, in a frame that runs no script, patched by DOM steps.
//
// The frame's body equals the sanitized tree, so one path names a node in both. The sanitized tree's
// spans point into the source, which links each place in one pane to a place in the other.

import { type Html, type Node as PageNode, type Path, Sanitizer, type Span, applySteps, domSteps, sourceOffsetOf } from "coppice-html";

import { openFrame } from "./dom.js";
import { caretAt } from "./text.js";

const FRAME = `<!doctype html><meta name="color-scheme" content="light dark"><style>
  html { background: light-dark(#fff, #1c201b); color: light-dark(#20251e, #e4e7df); }
  body { margin: 12px 24px; font: 16px/1.55 Georgia, serif; overflow-wrap: break-word; }
  h1, h2, h3 { font-family: system-ui, sans-serif; line-height: 1.2; }
  a { color: light-dark(#1f5c99, #90c0f0); }
  table { border-collapse: collapse; }
  th, td { padding: 4px 20px 4px 6px; border-bottom: 1px solid #8885; text-align: left; }
  img { max-width: 100%; }
  pre { overflow: auto; }
  ::selection { background: light-dark(#2c6e3b44, #86cf9344); }
  [data-caret] { outline: 2px solid light-dark(#2c6e3b66, #86cf9366); outline-offset: 2px; border-radius: 2px; }
  [data-match] { background: light-dark(#ffe58a, #6a5511); }
</style>`;

type Mark = "data-caret" | "data-match";

export class Preview {
  readonly #body: HTMLElement;
  readonly #sanitizer = new Sanitizer({ drop_elements: ["title"], unwrap_forms: true });
  readonly #marked = new Map<Mark, Element[]>();
  #shown: Html | null = null;

  private constructor(body: HTMLElement) {
    this.#body = body;
  }

  /** `picked` gets the source of whatever the user clicks or selects in the frame. */
  static async open(parent: Element, picked: (span: Span) => void): Promise<Preview> {
    const frame = await openFrame(parent, "Preview", FRAME);
    const preview = new Preview(frame.body);
    frame.addEventListener("click", (event) => {
      const span = preview.#spanOfClick(event);
      if (span) picked(span);
    });
    return preview;
  }

  show(page: Html): void {
    const safe = this.#sanitizer.run(page);
    for (const mark of this.#marked.keys()) this.#mark(mark, []);
    applySteps(this.#body, domSteps(this.#shown, safe));
    this.#shown?.free();
    this.#shown = safe;
  }

  showCaret(offset: number): void {
    const path = (this.#shown?.textAt(offset) ?? this.#shown?.nodeAt(offset))?.path;
    const element = path && this.#elementAt(path);
    this.#mark("data-caret", element ? [element] : []);
    const view = this.#body.ownerDocument.defaultView;
    if (!element || !view) return;
    // `scrollIntoView` would scroll the playground too.
    const { top, bottom } = element.getBoundingClientRect();
    if (bottom < 0 || top > view.innerHeight) view.scrollBy(0, top - view.innerHeight / 3);
  }

  /** Marks these elements of the page, if sanitizing kept them. */
  markMatches(elements: readonly PageNode[]): void {
    const starts = new Set(elements.flatMap((element) => element.startTagSpan?.start ?? []));
    const names = [...new Set(elements.flatMap(({ name }) => (name ? CSS.escape(name) : [])))].join();
    // One search serves them all. In a sanitized page, `nodeAt` would search anew for each.
    const alike = (names && this.#shown?.select(names)) || [];
    this.#mark("data-match", alike.flatMap((node) => (starts.has(node.startTagSpan?.start ?? -1) && this.#elementAt(node.path)) || []));
  }

  #mark(mark: Mark, elements: Element[]): void {
    for (const element of this.#marked.get(mark) ?? []) element.removeAttribute(mark);
    for (const element of elements) element.setAttribute(mark, "");
    this.#marked.set(mark, elements);
  }

  #elementAt(path: Path): Element | null {
    const node = path.reduce<Node | undefined>((parent, index) => parent?.childNodes[index], this.#body);
    const element = node?.nodeType === Node.ELEMENT_NODE ? (node as Element) : node?.parentElement;
    return element && element !== this.#body ? element : null;
  }

  #spanOfClick(event: MouseEvent): Span | null {
    const offsetOf = (node: Node, offset: number) => this.#shown && sourceOffsetOf(this.#shown, this.#body, { node, offset });
    const frame = this.#body.ownerDocument;
    const selection = frame.getSelection();
    if (selection && !selection.isCollapsed) {
      const range = selection.getRangeAt(0);
      const [start, end] = [offsetOf(range.startContainer, range.startOffset), offsetOf(range.endContainer, range.endOffset)];
      if (start !== null && end !== null && start <= end) return { start, end };
    }
    // A click on a link moves no selection, and one by keyboard has no point.
    const point = event.detail ? frame.caretPositionFromPoint(event.clientX, event.clientY) : null;
    const target = event.target as Node;
    const isInText = point?.offsetNode.nodeType === Node.TEXT_NODE && target.contains(point.offsetNode);
    const caret = isInText ? offsetOf(point.offsetNode, point.offset) : offsetOf(target, 0);
    return caret === null ? null : caretAt(caret);
  }
}
