import * as check from "./check.js";
import type { Redline, TextEdit } from "./compare.js";
import { Handle } from "./handle.js";
import { Html, versionOf } from "./html.js";
import { type Chooser, choosing } from "./merge.js";
import * as native from "./native/coppice.js";
import type { Span } from "./types.js";

/** One change to take or leave. */
export interface Suggestion {
  /** Its index in the list, and the `data-suggestion` of its marks in the redline. */
  readonly id: number;
  readonly description: string;
  /** The stretch of the old source from its first edit to its last. */
  readonly oldSpan: Span;
  /** The same stretch in the new source. */
  readonly newSpan: Span;
  /** What it does to the old source, in order. A change of format has an edit for each tag. */
  readonly edits: readonly TextEdit[];
}

/** The changes from `before` to `after`, each of which can be taken without the others. */
export function suggestions(before: Html, after: Html): Suggestions {
  return new Suggestions(native.Suggestions.between(versionOf(before), versionOf(after)));
}

function idsOf(ids: Iterable<number>): Uint32Array {
  if (typeof ids?.[Symbol.iterator] !== "function") throw check.wrongType("the ids", "an array of numbers", ids);
  return Uint32Array.from(Array.from(ids, (id) => check.count(id, "each id")));
}

/** The changes between two versions. `suggestions` finds them. */
export class Suggestions extends Handle {
  /** In the order in which they begin. */
  readonly list: readonly Suggestion[];

  /** @internal */
  constructor(found: native.Suggestions) {
    super(found);
    this.list = check.fromJson(found.list());
  }

  get #native(): native.Suggestions {
    return this.held("list of suggestions") as native.Suggestions;
  }

  /** The old version with just these suggestions taken. With all of them, it has the new source. */
  apply(ids: Iterable<number>): Html {
    return new Html(this.#native.apply(idsOf(ids)));
  }

  /**
   * Takes these suggestions in `current`, a version that has moved on from the old one.
   * @throws {ConflictError} If there are conflicts that `choose` does not settle. Ours is `current`.
   */
  applyTo(current: Html, ids: Iterable<number>, choose?: Chooser): Html {
    const taken = idsOf(ids);
    return new Html(choosing(choose, (choices) => this.#native.apply_to(versionOf(current), taken, choices)));
  }

  /** The new version with the changes marked. Each mark has its suggestion's id in `data-suggestion`. */
  redline(title = "Changes"): Redline {
    return check.fromJson(this.#native.redline(check.string(title, "the title")));
  }
}
