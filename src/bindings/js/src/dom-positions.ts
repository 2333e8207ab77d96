// Between places in a live DOM and offsets in the source.
//
// The children of `root` equal those of the page's document, as `applySteps` leaves them, so one path
// names a node in both. A sanitized page's spans point into the page that it came from, and so do these.

import * as check from "./check.js";
import type { Html } from "./html.js";
import type { Node as PageNode } from "./node.js";
import type { Path } from "./types.js";

/** A place as a DOM `Range` has it: a text and a count of its characters, or a parent and of its children. */
export interface DomPosition {
  readonly node: Node;
  readonly offset: number;
}

/** The offset in the source of a place in `root`, which shows `page`; null if it has none or is outside. */
export function sourceOffsetOf(page: Html, root: Node, { node, offset }: DomPosition): number | null {
  const index = check.count(offset, "the position's offset");
  const path: number[] = [];
  for (let at = node; at !== root; at = at.parentNode) {
    if (!at.parentNode) return null;
    path.unshift(Array.prototype.indexOf.call(at.parentNode.childNodes, at));
  }
  const found = page.get(path);
  if (!found) return null;
  if (found.category === "text") return found.value === node.nodeValue ? found.sourceOffset(index) : null;
  if (found.value !== null) return found.span?.start ?? null;
  if (index > node.childNodes.length) return null;
  const [before, after] = [index > 0 ? page.get([...path, index - 1]) : null, page.get([...path, index])];
  return edge(after, "start") ?? edge(before, "end") ?? found.startTagSpan?.end ?? (path.length || before || after ? null : 0);
}

/** Where a node begins or ends. One that the parser implied does so with its content. */
function edge(node: PageNode | null, side: "start" | "end"): number | null {
  for (let at = node; at; at = at.children.at(side === "start" ? 0 : -1) ?? null) {
    const offset = at.span?.[side] ?? at.sourceOffset(side === "start" ? 0 : (at.value?.length ?? 0));
    if (offset !== null) return offset;
  }
  return null;
}

/**
 * The place in `root`, which shows `page`, for an offset in the source. An offset inside a tag or in
 * what was sanitized away gives the place beside it. Null if the DOM does not have the page's nodes.
 */
export function domPositionAt(page: Html, root: Node, offset: number): DomPosition | null {
  const position = (path: Path, index: number): DomPosition | null => {
    const node = path.reduce<Node | undefined>((parent, at) => parent?.childNodes[at], root);
    return node ? { node, offset: index } : null;
  };
  const text = page.textAt(offset);
  const inText = text?.textOffset(offset) ?? null;
  if (text && inText !== null) return position(text.path, inText);

  let parent = page.nodeAt(offset) ?? page.document;
  const isInside = parent.value === null && offset >= (parent.startTagSpan?.end ?? 0);
  if (!isInside) parent = parent.parent ?? parent;
  const children = parent.children;
  // A text that sanitizing joined has no span, but it knows where its parts are.
  for (const child of children) {
    const inJoined = child.textOffset(offset);
    if (inJoined !== null) return position(child.path, inJoined);
  }
  const next = children.findIndex((child) => (edge(child, "end") ?? -1) > offset);
  return position(parent.path, next < 0 ? children.length : next);
}
