import * as check from "./check.js";
import { ConflictError } from "./errors.js";
import { Html, versionOf } from "./html.js";
import * as native from "./native/coppice.js";
import type { Span } from "./types.js";

/** A place that two sides changed in ways that cannot be joined, with the source that each has there. */
export interface Conflict {
  readonly kind: "rival" | "removed" | "move" | "read-back" | "unplaced";
  readonly base: string;
  readonly ours: string;
  readonly theirs: string;
  /** What the choice "both" writes. If it is null, that choice leaves the conflict open. */
  readonly both: string | null;
  /** The merged source that leads up to the conflict: up to three lines, and the start of its own. */
  readonly before: string;
  /** As much of the merged source that follows it. */
  readonly after: string;
  /** The place of the conflict in that version's `toSource()`. */
  readonly baseRange: Span;
  readonly oursRange: Span;
  readonly theirsRange: Span;
}

/** A side, ours and then theirs, or other source to put there. Nothing leaves the conflict open. */
export type Choice = "ours" | "theirs" | "both" | "base" | { readonly source: string } | null | undefined;

/** Settles a conflict. `index` counts them in the order of the source. */
export type Chooser = (conflict: Conflict, index: number) => Choice;

/** @internal Tries a merge, and if it has conflicts, tries it again with what `choose` says of each. */
export function choosing<T>(choose: Chooser | undefined, attempt: (choices: string[]) => T): T {
  if (choose !== undefined && typeof choose !== "function") throw check.wrongType("the chooser", "a function", choose);
  try {
    return attempt([]);
  } catch (error) {
    if (!choose || !(error instanceof ConflictError)) throw error;
    return attempt(error.conflicts.map((conflict, index) => spell(choose(conflict, index))));
  }
}

function spell(choice: Choice): string {
  if (choice === null || choice === undefined) return "";
  if (typeof choice === "object") return `=${check.string(choice.source, "the choice's source")}`;
  return check.oneOf(choice, "a choice", ["ours", "theirs", "both", "base"]);
}

/**
 * Joins the changes that two versions made to a third, keeping the spelling of all of them.
 * @throws {ConflictError} If there are conflicts that `choose` does not settle.
 */
export function merge(base: Html, ours: Html, theirs: Html, choose?: Chooser): Html {
  return new Html(choosing(choose, (choices) => native.merge(versionOf(base), versionOf(ours), versionOf(theirs), choices)));
}

/**
 * Makes in `original` just the edit that another tool made. `loaded` is what that tool wrote for the
 * original before any edit, and `saved` is what it wrote afterwards.
 * @throws {ConflictError} If the edit has no one place in the original, and `choose` does not settle that.
 * Ours is the original there, and theirs the likeliest result.
 */
export function reconcile(original: Html, loaded: Html, saved: Html, choose?: Chooser): Html {
  const attempt = (choices: string[]) => native.reconcile(versionOf(original), versionOf(loaded), versionOf(saved), choices);
  return new Html(choosing(choose, attempt));
}
