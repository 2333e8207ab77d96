import * as check from "./check.js";
import { type Edit, actionsOf } from "./edit.js";
import { OptionError } from "./errors.js";
import { Handle, showMarkup } from "./handle.js";
import { enter } from "./module.js";
import * as native from "./native/coppice.js";
import { Node, nodeOf, pathIn } from "./node.js";
import { type Policy, type Preset, policyText } from "./sanitize.js";
import type { Diagnostic, MarkdownOptions, NodeJson, Path, Span, Syntax } from "./types.js";

/** One place that looks like a pattern. */
export interface Match {
  /** The neighbours that it spans. */
  readonly nodes: readonly Node[];
  readonly span: Span | null;
  readonly source: string | null;
  /** What each capture stands for, by its name without the `$`. */
  readonly captures: Readonly<Record<string, string>>;
}

export interface ParseOptions {
  /**
   * By default a page gets a browser's tree, and a partial such as `<tr><td>a</td></tr>` is read in the
   * context that it needs. `"standard"` always gives a whole document.
   */
  readonly syntax?: Syntax;
  /** The name of the page's file, whose extension chooses the syntax if none is given. */
  readonly name?: string;
  /** An element, such as `"body"` or `"tr"`, of which the source is the content. */
  readonly context?: string;
  /** Whether `noscript` holds elements, as in a browser without scripts, and not text. */
  readonly noscript?: boolean;
  /** The encoding of bytes that have no byte order mark, over the one that they declare. */
  readonly encoding?: string;
}

/**
 * Parses a page from its text, or from the bytes of its file, which `toBytes` can then give back.
 * Bad HTML is never an error; input past the limits is a `LimitError`.
 */
export function parse(source: string | Uint8Array | ArrayBuffer, options: ParseOptions = {}): Html {
  const types = { syntax: "string", name: "string", context: "string", noscript: "boolean", encoding: "string" } as const;
  const json = check.toJson(check.options(options, types));
  if (!ArrayBuffer.isView(source) && !(source instanceof ArrayBuffer)) {
    const text = check.string(source, "the source");
    if (options.encoding !== undefined) throw new OptionError("a string is already decoded; encoding is for bytes");
    return new Html(enter(() => native.Version.parse(text, json)));
  }
  return new Html(enter(() => native.Version.parse_bytes(check.bytes(source, "the source"), json)));
}

/** @internal */
export function versionOf(page: unknown): native.Version {
  if (!(page instanceof Html)) throw check.wrongType("a version", "an Html, as parse() gives", page);
  return page.native;
}

function elementOf(name: string, attributes: Readonly<Record<string, string>>): [name: string, pairs: string[]] {
  if (typeof attributes !== "object") throw check.wrongType("the attributes", "an object", attributes);
  const pairs = Object.entries(attributes).flatMap(([key, value]) => [key, check.string(value, key)]);
  return [check.string(name, "the name"), pairs];
}

/**
 * One version of a page. It never changes: each edit gives a new version, which shares all the rest.
 *
 * Offsets count UTF-16 code units of the version's own `toSource()`. A sanitized version's spans,
 * `nodeAt` and `textAt` are the exception: they point into the page that it came from.
 */
export class Html extends Handle {
  /** @internal */
  constructor(version: native.Version) {
    super(version);
    showMarkup(this);
  }

  /** @internal */
  get native(): native.Version {
    return this.held("version") as native.Version;
  }

  /**
   * The source with only the edits made. It reads back as this tree, and keeps all the rest as it was.
   * @throws {SourceError} If there is no such text, as for a `div` inside a `p`, or if it would alter what looks
   * like template code in a page that was parsed as HTML.
   */
  toSource(): string {
    return this.native.to_source();
  }

  /** `toSource()`, or where that would throw, the nearest text to it, which reads back as another tree. */
  toSourceLossy(): string {
    return this.native.to_source_lossy();
  }

  /**
   * `toSource()` in the encoding that the page was read in, with any byte order mark. A page from a string
   * gets the encoding that it declares, or else UTF-8.
   * @throws {EncodingError} If the bytes would read back as something else.
   */
  toBytes(): Uint8Array<ArrayBuffer> {
    return this.native.to_bytes() as Uint8Array<ArrayBuffer>;
  }

  /** The name of the encoding that the page was read in, in lower case; null unless it came from bytes. */
  get encoding(): string | null {
    return this.native.encoding() ?? null;
  }

  /** Why that may be the wrong one, such as that it is a guess. Show this to the user. */
  get encodingDoubt(): string | null {
    return this.native.encoding_doubt() ?? null;
  }

  /** The tree as canonical HTML. */
  toHtml(): string {
    return this.native.to_html();
  }

  toText(): string {
    return this.native.to_text();
  }

  toMarkdown(options: MarkdownOptions = {}): string {
    const types = { base: "string", hidden: "boolean", links: "boolean", images: "boolean", texInText: "boolean" } as const;
    const { base, hidden, links, images, texInText } = check.options(options, types);
    return this.native.to_markdown(base, hidden, links, images, texInText);
  }

  toJSON(): NodeJson {
    return check.fromJson(this.native.to_json());
  }

  /** Whether the two trees are the same, however they are spelled. */
  equals(other: Html): boolean {
    return this.native.equals(versionOf(other));
  }

  /** The standard parser's errors, in the order found. A partial is not told that it lacks a doctype. */
  diagnostics(): Diagnostic[] {
    return check.fromJson(this.native.diagnostics());
  }

  /** The root. */
  get document(): Node {
    return this.get([]) as Node;
  }

  get(path: Path): Node | null {
    return nodeOf(this, this.native.get(Uint32Array.from(check.path(path))));
  }

  /** The elements that a CSS selector matches, in document order. */
  select(selector: string): Node[] {
    return this.document.select(selector);
  }

  /** The places that look like `pattern`: markup in which `$NAME` and `$...NAME` capture. @throws {PatternError} */
  findPattern(pattern: string): Match[] {
    const json = this.native.find_pattern(check.string(pattern, "the pattern"));
    const all = check.fromJson<(Omit<Match, "nodes"> & { paths: Path[] })[]>(json);
    return all.map(({ paths, ...rest }) => ({ nodes: paths.flatMap((path) => this.get(path) ?? []), ...rest }));
  }

  /** Puts markup, with its captures filled in, in place of each match. @throws {PatternError | EditError} */
  replacePattern(pattern: string, replacement: string): Html {
    const markup = check.string(replacement, "the replacement");
    return new Html(this.native.replace_pattern(check.string(pattern, "the pattern"), markup));
  }

  selectFirst(selector: string): Node | null {
    return this.document.selectFirst(selector);
  }

  /** The innermost node that holds the character at `offset`, or else the root. */
  nodeAt(offset: number): Node | null {
    return nodeOf(this, this.native.node_at(check.offset(offset)));
  }

  /** The text node that a caret is in or at the end of. */
  textAt(offset: number): Node | null {
    return nodeOf(this, this.native.text_at(check.offset(offset)));
  }

  /** Puts `text` in place of a range of the source. It parses only the stretch that this can affect. */
  splice(range: Span, text: string): Html {
    let [start, end] = check.range(range);
    check.string(text, "the text");
    // An editor that compares strings may replace half of a pair. The module takes whole characters.
    if (start <= end && this.native.is_inside_pair(start)) text = this.toSource().charAt(--start) + text;
    if (start <= end && this.native.is_inside_pair(end)) text += this.toSource().charAt(end++);
    return new Html(this.native.splice(start, end, text));
  }

  /** The stretch of the source that was parsed again to make this version, if it was made so. */
  get reparsed(): Span | null {
    return check.fromJson(this.native.reparsed());
  }

  /** Edits one node of this version. */
  edit(target: Node | Path, edit: Edit): Html {
    return this.editAll([[target, edit]]);
  }

  /** Makes many edits at once, or none. Every target is in this version, so no edit shifts another. */
  editAll(edits: Iterable<readonly [target: Node | Path, edit: Edit]>): Html {
    const listed = Array.from(edits, ([target, edit]) => [pathIn(this, target), actionsOf(edit)]);
    return new Html(this.native.edit_all(check.toJson(listed)));
  }

  /**
   * Edits every element that `selector` matches. A handler that returns nothing leaves its match alone.
   *
   * A match inside another comes first, and the handler then gets the outer one with it rewritten. So
   * that node has no parent and no path. To decide by ancestors, use `select` and `editAll`.
   */
  rewrite(selector: string, handler: Edit | ((element: Node) => Edit | null | undefined)): Html {
    const css = check.string(selector, "the selector");
    if (typeof handler !== "function") return new Html(this.native.rewrite_all(css, check.toJson(actionsOf(handler))));
    const editFor = (match: native.NodeRef): string => {
      const edit = handler(new Node(this, match, true));
      return check.toJson(edit === null || edit === undefined ? [] : actionsOf(edit));
    };
    return new Html(this.native.rewrite(css, { editFor }));
  }

  /** Puts an inline element around the inline content of a range, or a block around its whole blocks. */
  wrapRange(range: Span, name: string, attributes: Readonly<Record<string, string>> = {}): Html {
    return new Html(this.native.wrap_range(...check.range(range), ...elementOf(name, attributes)));
  }

  /** Whether all the text of a range, or a caret, is in such an element. `b` and `strong` count as one. */
  hasMark(range: Span, name: string): boolean {
    return this.native.has_mark(...check.range(range), check.string(name, "the name"));
  }

  /** Takes a mark off a range that has it, and otherwise puts it on, as a toolbar's button does. */
  toggleMark(range: Span, name: string, attributes: Readonly<Record<string, string>> = {}): Html {
    return new Html(this.native.toggle_mark(...check.range(range), ...elementOf(name, attributes)));
  }

  /** What should be selected after the range edit that gave this version; null if it was made otherwise. */
  get selection(): Span | null {
    return check.fromJson(this.native.selection());
  }

  /** Takes the elements called `name` off a range, cutting one that reaches outside it. */
  unwrapRange(range: Span, name: string): Html {
    return new Html(this.native.unwrap_range(...check.range(range), check.string(name, "the name")));
  }

  /** Removes the content of a range, keeps the tags of partly covered elements, and joins like blocks. */
  deleteRange(range: Span): Html {
    return new Html(this.native.delete_range(...check.range(range)));
  }

  /** Replaces a range with markup, splitting what cannot hold it. The markup is not sanitized. */
  paste(range: Span, markup: string): Html {
    return new Html(this.native.paste(...check.range(range), check.string(markup, "the markup")));
  }

  /** Splits the block at a caret, as Enter does. */
  splitBlock(offset: number): Html {
    return new Html(this.native.split_block(check.offset(offset)));
  }

  /** Joins the two blocks that a caret is between, or at the inner edge of. */
  joinBlocks(offset: number): Html {
    return new Html(this.native.join_blocks(check.offset(offset)));
  }

  /** What a node of any other version of the page is in this one; null if it is gone. */
  follow(node: Node): Node | null {
    if (!(node instanceof Node)) throw check.wrongType("the node", "a Node", node);
    return nodeOf(this, this.native.follow(node.native));
  }

  /**
   * Where a caret of `other`, an earlier or later version, is in this one; null if the text on both
   * sides of it is gone. `side` says where it goes if something was inserted right at it.
   */
  followOffset(other: Html, offset: number, side?: "before" | "after"): number | null {
    const goesAfter = side === undefined ? side : check.oneOf(side, "the side", ["before", "after"]) === "after";
    return this.native.follow_offset(versionOf(other), check.offset(offset), goesAfter) ?? null;
  }

  /** `followOffset` for a selection, which does not take in what is inserted at its ends. */
  followRange(other: Html, range: Span): Span | null {
    return check.fromJson(this.native.follow_range(versionOf(other), ...check.range(range)));
  }

  /** Keeps what a policy allows, and never a script, a style, a handler or an unsafe URL. */
  sanitize(policy: Preset | Policy = "default"): Html {
    return new Html(this.native.sanitize(policyText(policy)));
  }

  /** Turns what Google Docs and Word put on the clipboard into plain HTML. It makes nothing safe. */
  normalizePasted(): Html {
    return new Html(this.native.normalize_pasted());
  }
}
