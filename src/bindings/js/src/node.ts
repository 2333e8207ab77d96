import * as check from "./check.js";
import { EditError } from "./errors.js";
import { showMarkup } from "./handle.js";
import type { Html } from "./html.js";
import type * as native from "./native/coppice.js";
import type { Attribute, AttributeSpans, Category, Path, Span } from "./types.js";

/** @internal */
export function nodeOf(page: Html, found: native.NodeRef | undefined): Node | null {
  return found ? new Node(page, found, false) : null;
}

/** @internal The path of `target`. One from another version would name whatever stands there now. */
export function pathIn(page: Html, target: Node | Path): Path {
  if (!(target instanceof Node)) return check.path(target);
  if (target.page === page || target.page.document.isSharedWith(page.document)) return target.path;
  throw new EditError("the node is in another version; find it in this one with follow()");
}

/** One node in one version. It keeps that version alive, and is freed with it. */
export class Node {
  readonly #page: Html;
  readonly #native: native.NodeRef;
  /** Whether this is a match of `rewrite`, or inside one. Those stand alone under a root of their own. */
  readonly #isDetached: boolean;

  /** @internal */
  constructor(page: Html, found: native.NodeRef, isDetached: boolean) {
    this.#page = page;
    this.#native = found;
    this.#isDetached = isDetached;
    showMarkup(this);
  }

  /** The version that this node is in. */
  get page(): Html {
    return this.#page;
  }

  /** @internal */
  get native(): native.NodeRef {
    void this.page.native; // Throws if the version was freed.
    return this.#native;
  }

  #near(found: native.NodeRef): Node;
  #near(found: native.NodeRef | undefined): Node | null;
  #near(found: native.NodeRef | undefined): Node | null {
    return found ? new Node(this.page, found, this.#isDetached) : null;
  }

  get category(): Category {
    return this.native.category() as Category;
  }

  /** An element's name. */
  get name(): string | null {
    return this.native.name() ?? null;
  }

  /** The URI of an element's namespace. */
  get namespace(): string | null {
    return this.native.namespace() ?? null;
  }

  /** The decoded content of a text or a comment, or the source of template code. */
  get value(): string | null {
    return this.native.value() ?? null;
  }

  get attributes(): Attribute[] {
    const flat = this.native.attributes();
    return flat.flatMap((name, at) => (at % 2 ? [] : { name, value: flat[at + 1] ?? "" }));
  }

  /** The value of an attribute, whose name may be in any case. */
  attribute(name: string): string | null {
    return this.native.attribute(check.string(name, "the name")) ?? null;
  }

  get path(): Path {
    if (this.#isDetached) throw new EditError("a match of rewrite() has no path; use select() and editAll()");
    return Array.from(this.native.path());
  }

  get parent(): Node | null {
    return this.#isDetached && this.native.depth() === 1 ? null : this.#near(this.native.parent());
  }

  get children(): Node[] {
    return this.native.children().map((child) => this.#near(child));
  }

  get previousSibling(): Node | null {
    return this.#near(this.native.previous_sibling());
  }

  get nextSibling(): Node | null {
    return this.#near(this.native.next_sibling());
  }

  /** The elements below this node that a CSS selector matches. */
  select(selector: string): Node[] {
    return this.native.select(check.string(selector, "the selector")).map((match) => this.#near(match));
  }

  selectFirst(selector: string): Node | null {
    return this.#near(this.native.select_first(check.string(selector, "the selector")));
  }

  matches(selector: string): boolean {
    return this.native.matches(check.string(selector, "the selector"));
  }

  /** This node or its nearest ancestor that a selector matches. */
  closest(selector: string): Node | null {
    if (this.matches(selector)) return this;
    let above = this.parent;
    while (above && !above.matches(selector)) above = above.parent;
    return above;
  }

  /** Whether the two are one node in memory, as an unchanged node is in two versions. */
  isSharedWith(other: Node): boolean {
    if (!(other instanceof Node)) throw check.wrongType("the other node", "a Node", other);
    return this.native.is_shared_with(other.native);
  }

  toHtml(): string {
    return this.native.to_html();
  }

  /** This node as the source spells it, or null if no one stretch of the source does. */
  toSource(): string | null {
    return this.native.to_source() ?? null;
  }

  toText(): string {
    return this.native.to_text();
  }

  /** Where the node is in the source. */
  get span(): Span | null {
    return check.fromJson(this.native.span());
  }

  /** Null if the parser implied the element. */
  get startTagSpan(): Span | null {
    return check.fromJson(this.native.start_tag_span());
  }

  /** Null if something else ended the element. */
  get endTagSpan(): Span | null {
    return check.fromJson(this.native.end_tag_span());
  }

  attributeSpans(name: string): AttributeSpans | null {
    return check.fromJson(this.native.attribute_spans(check.string(name, "the name")));
  }

  /** Where the character at `index` of a text's `value` is spelled in the source. */
  sourceOffset(index: number): number | null {
    return this.native.source_offset(check.offset(index)) ?? null;
  }

  /** The inverse of `sourceOffset`. */
  textOffset(sourceOffset: number): number | null {
    return this.native.text_offset(check.offset(sourceOffset)) ?? null;
  }
}
