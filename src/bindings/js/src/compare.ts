// The differences between two versions: for programs, for people, for a buffer and for a DOM.

import * as check from "./check.js";
import { type Html, versionOf } from "./html.js";
import * as native from "./native/coppice.js";
import type { Attribute, DomStep, Path, Span } from "./types.js";

/** Differences to leave out. By default, none is. */
export interface DiffOptions {
  /** All that cannot matter to a browser, or to a script that reads values. */
  readonly ignoreEquivalent?: boolean;
  /** Ids that are renamed along with all that mentions them. */
  readonly ignoreIdNames?: boolean;
  /** White space that a browser would not show. */
  readonly ignoreWhitespace?: boolean;
  readonly ignoreAttributeOrder?: boolean;
  readonly ignoreClassOrder?: boolean;
  readonly ignoreComments?: boolean;
  /** `checked`, `checked=""` or `checked="checked"`. */
  readonly ignoreBooleanSpelling?: boolean;
  /** The elements that match, with all that they hold. */
  readonly ignoreSelectors?: readonly string[];
  /** Attributes by name, or by the start of it, as in `data-v-*`. */
  readonly ignoreAttributes?: readonly string[];
  /** What these regular expressions match in a text, a comment or a value. A string has Rust's syntax. */
  readonly ignorePatterns?: readonly (RegExp | string)[];
  /** The same, each only within its scope: a selector, `@attribute`, or both as in `link@href`. */
  readonly ignorePatternsIn?: readonly (readonly [scope: string, pattern: RegExp | string])[];
}

/** A change to a node. Each path is in its own version, and is null where the node is not. */
export type Change = {
  readonly description: string;
  readonly oldPath: Path | null;
  readonly newPath: Path | null;
} & (
  | { readonly kind: "insert" | "remove" }
  | { readonly kind: "move"; readonly count: number }
  | { readonly kind: "text" | "comment" | "rename"; readonly old: string; readonly new: string }
  | { readonly kind: "attribute"; readonly old: Attribute | null; readonly new: Attribute | null }
);

/** A change as a reader sees it. */
export type ReviewChange = {
  readonly description: string;
  readonly oldSpan: Span | null;
  readonly newSpan: Span | null;
} & (
  | { readonly kind: "words"; readonly old: string; readonly new: string }
  | { readonly kind: "format"; readonly text: string }
  | { readonly kind: "markup" }
);

export interface Redline {
  readonly changes: readonly ReviewChange[];
  /** The new content with `del` and `ins`, in plain elements and attributes only. */
  readonly fragment: string;
  /** A style sheet for the fragment. */
  readonly style: string;
  /** Both, as a page that runs no script and fetches nothing. */
  readonly page: string;
}

/** New text for one stretch of the old source. */
export interface TextEdit extends Span {
  readonly text: string;
}

/** @internal */
export function optionsJson(options: DiffOptions): string {
  check.options(options, {
    ignoreEquivalent: "boolean",
    ignoreIdNames: "boolean",
    ignoreWhitespace: "boolean",
    ignoreAttributeOrder: "boolean",
    ignoreClassOrder: "boolean",
    ignoreComments: "boolean",
    ignoreBooleanSpelling: "boolean",
    ignoreSelectors: "object",
    ignoreAttributes: "object",
    ignorePatterns: "object",
    ignorePatternsIn: "object",
  });
  const snakeCase = (key: string): string => key.replace(/[A-Z]/g, "_$&").toLowerCase();
  return check.toJson(Object.fromEntries(Object.entries(options).map(([key, value]) => [snakeCase(key), value])));
}

/** What changed, node by node, in document order. It skips all that the versions share. */
export function diff(before: Html, after: Html, options: DiffOptions = {}): Change[] {
  return check.fromJson(native.diff(versionOf(before), versionOf(after), optionsJson(options)));
}

/** What changed, word by word. */
export function review(before: Html, after: Html, options: DiffOptions = {}): ReviewChange[] {
  return check.fromJson(native.review(versionOf(before), versionOf(after), optionsJson(options)));
}

/** The new version with what was removed put back, and what was inserted marked. */
export function redline(before: Html, after: Html, options: DiffOptions & { readonly title?: string } = {}): Redline {
  const { title = "Changes", ...rest } = options;
  const heading = check.string(title, "the title");
  return check.fromJson(native.redline(versionOf(before), versionOf(after), heading, optionsJson(rest)));
}

/** The edits that turn one `toSource()` into another. All are in the old text, in order. */
export function textEdits(before: Html, after: Html): TextEdit[] {
  return check.fromJson(native.text_edits(versionOf(before), versionOf(after)));
}

/**
 * The steps for `applySteps` that turn a DOM equal to `before`, or an empty one if that is null, into
 * `after`. They add whatever it holds, scripts included, so sanitize a page that you do not trust.
 */
export function domSteps(before: Html | null, after: Html): DomStep[] {
  const target = versionOf(after);
  return check.fromJson(before === null ? native.dom_steps_from_nothing(target) : native.dom_steps(versionOf(before), target));
}
