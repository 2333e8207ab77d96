import * as check from "./check.js";
import { Handle } from "./handle.js";
import { Html, versionOf } from "./html.js";
import { type Chooser, choosing } from "./merge.js";
import { enter } from "./module.js";
import * as native from "./native/coppice.js";

/** A version's place in the undo tree. */
export interface Step {
  readonly id: number;
  readonly label: string | null;
  readonly parent: number | null;
  /** The version that a merge joined into `parent`. */
  readonly secondParent: number | null;
  readonly children: readonly number[];
}

function checkId(id: number): number {
  if (!Number.isSafeInteger(id) || id < 0) throw check.wrongType("a version's id", "a whole number from 0", id);
  return id;
}

const checkLimit = (limit: number | null): number | null => (limit === null ? null : check.count(limit, "the limit"));

/**
 * An undo tree. Its versions share all that they have in common, so each costs about its change.
 *
 * It holds its versions itself: freeing an `Html` that went in or came out takes nothing from it. An
 * id that it does not have is a `HistoryError`.
 */
export class History extends Handle {
  constructor(first: Html);
  /** @internal */
  constructor(loaded: native.History);
  constructor(first: Html | native.History) {
    super(first instanceof native.History ? first : native.History.of(versionOf(first)));
  }

  /** Opens what `save` gave, in any language. @throws {HistoryError} If it is cut short or damaged. */
  static load(bytes: Uint8Array | ArrayBuffer): History {
    return new History(enter(() => native.History.from_bytes(check.bytes(bytes, "the history"))));
  }

  get #native(): native.History {
    return this.held("history") as native.History;
  }

  /** Every version, branch, label and piece of data, with what they share stored once. */
  save(): Uint8Array<ArrayBuffer> {
    return this.#native.to_bytes() as Uint8Array<ArrayBuffer>;
  }

  /** The current version, as a new object each time. */
  get current(): Html {
    return this.get(this.currentId);
  }

  get currentId(): number {
    return this.#native.current_id();
  }

  /** The ids of all versions, oldest first. */
  get ids(): number[] {
    return Array.from(this.#native.ids());
  }

  get(id: number): Html {
    return new Html(this.#native.get(checkId(id)));
  }

  step(id: number): Step {
    return check.fromJson(this.#native.step(checkId(id)));
  }

  /** An estimate of the bytes that a version keeps beyond its parent. */
  cost(id: number): number {
    return this.#native.cost(checkId(id));
  }

  /** The application's own bytes for a step, such as the selection. */
  data(id: number): Uint8Array | null {
    return this.#native.data(checkId(id)) ?? null;
  }

  setData(id: number, data: Uint8Array): void {
    this.#native.set_data(checkId(id), check.bytes(data, "the data"));
  }

  /** Adds a version after the current one, and returns its id. After an undo this starts a branch. */
  commit(page: Html, label?: string): number {
    return this.#native.commit(versionOf(page), label === undefined ? label : check.string(label, "the label"));
  }

  /** `commit`, except that a run of these with one label is a single step. */
  commitMerging(page: Html, label: string): number {
    return this.#native.commit_merging(versionOf(page), check.string(label, "the label"));
  }

  /** Ends that run, as after a pause in typing. So does any other commit or move. */
  endRun(): void {
    this.#native.end_run();
  }

  get canUndo(): boolean {
    return this.#native.can_undo();
  }

  get canRedo(): boolean {
    return this.#native.can_redo();
  }

  /** Moves to the parent, if there is one. */
  undo(): Html | null {
    return this.#native.undo() ? this.current : null;
  }

  /** Moves to the child that was last committed or undone, if there is one. */
  redo(): Html | null {
    return this.#native.redo() ? this.current : null;
  }

  /** Moves to any version on any branch. */
  jump(id: number): Html {
    this.#native.jump(checkId(id));
    return this.current;
  }

  /**
   * Joins another branch into the current version as a new step, and returns its id.
   * @throws {ConflictError} If there are conflicts that `choose` does not settle. Nothing is then changed.
   */
  merge(id: number, choose?: Chooser): number {
    return choosing(choose, (choices) => this.#native.merge(checkId(id), choices));
  }

  /**
   * Takes back one earlier step and keeps the later ones, as a new step, and returns its id.
   * @throws {ConflictError} As for `merge`. Ours is the current version, and theirs the one before that step.
   */
  revert(id: number, choose?: Chooser): number {
    return choosing(choose, (choices) => this.#native.revert(checkId(id), choices));
  }

  /** The most versions to keep. The oldest go first, and the current one never. */
  get limit(): number | null {
    return this.#native.limit() ?? null;
  }

  set limit(limit: number | null) {
    this.#native.set_limit(checkLimit(limit));
  }

  /** The largest total of costs to keep. Abandoned branches go first. */
  get byteLimit(): number | null {
    return this.#native.byte_limit() ?? null;
  }

  set byteLimit(limit: number | null) {
    this.#native.set_byte_limit(checkLimit(limit));
  }
}
