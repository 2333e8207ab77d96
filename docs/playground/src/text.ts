// Helpers for plain strings.

import type { Span, TextEdit } from "coppice-html";

export const caretAt = (offset: number): Span => ({ start: offset, end: offset });

/** The shortest single edit that turns `before` into `after`, in whole characters and line ends. */
export function editBetween(before: string, after: string): TextEdit {
  const shorter = Math.min(before.length, after.length);
  let [start, kept] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  if (splitsPair(before, start) || splitsPair(after, start)) start--;
  while (start + kept < shorter && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  if (kept > 0 && (splitsPair(before, before.length - kept) || splitsPair(after, after.length - kept))) kept--;
  return { start, end: before.length - kept, text: after.slice(start, after.length - kept) };
}

/** Where `offset` is after `edit`. One inside what was replaced goes to the end of the new text. */
export function offsetAfter(offset: number, { start, end }: Span, newEnd: number): number {
  return offset <= start ? offset : newEnd + Math.max(0, offset - end);
}

/** Whether `offset` is in the middle of a CRLF or of a surrogate pair. */
export function splitsPair(text: string, offset: number): boolean {
  return offset > 0 && (text.startsWith("\r\n", offset - 1) || (text.codePointAt(offset - 1) ?? 0) > 0xffff);
}

/** The first index below `length` for which `isReached` holds, as it must for all later ones; or `length`. */
export function firstIndex(length: number, isReached: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isReached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * Between offsets in a source and positions in CodeMirror, which counts each line end as one.
 * In "a\r\nb" the "b" is at offset 3 and position 2.
 */
export class Positions {
  /** The offset of each CRLF. */
  readonly #pairs: number[] = [];

  constructor(source: string) {
    for (let at = source.indexOf("\r\n"); at >= 0; at = source.indexOf("\r\n", at + 2)) this.#pairs.push(at);
  }

  offsetOf(position: number): number {
    return position + firstIndex(this.#pairs.length, (index) => (this.#pairs[index] ?? 0) - index >= position);
  }

  positionOf(offset: number): number {
    return offset - firstIndex(this.#pairs.length, (index) => (this.#pairs[index] ?? 0) >= offset);
  }
}
