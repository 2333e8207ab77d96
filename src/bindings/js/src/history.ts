import * as check from "./check.js";
import type { TextEdit } from "./compare.js";
import { Handle } from "./handle.js";
import { Html, versionOf } from "./html.js";
import { type Chooser, choosing } from "./merge.js";
import { enter } from "./module.js";
import * as native from "./native/coppice.js";
import type { Span } from "./types.js";

/** A version's place in the undo tree. */
export interface Step {
  readonly id: number;
  readonly label: string | null;
  readonly parent: number | null;
  /** The version that a merge joined into `parent`. */
  readonly secondParent: number | null;
  readonly children: readonly number[];
}

/** A stretch of a version's source, and the id of the step that wrote it. */
export interface Blamed extends Span {
  readonly step: number;
}

/** What to do to a stored history to bring it up to date. */
export interface FileWrite {
  /** Whether the bytes go at its end. If not, they take the place of all of it. */
  readonly append: boolean;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

function checkId(id: number): number {
  if (!Number.isSafeInteger(id) || id < 0) throw check.wrongType("a version's id", "a whole number from 0", id);
  return id;
}

const checkLimit = (limit: number | null): number | null => (limit === null ? null : check.count(limit, "the limit"));

/**
 * An undo tree. A step costs about its change, and an old version is made again when it is asked for.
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

  /**
   * Opens what `save` or `nextWrite` gave, in any language, as a copy whose new steps get ids of their own.
   * @throws {HistoryError} If it is damaged, or cut short in any but an appended write: see `lostBytes`.
   */
  static load(bytes: Uint8Array | ArrayBuffer): History {
    return new History(enter(() => native.History.from_bytes(check.bytes(bytes, "the history"), Math.random())));
  }

  /** How many bytes `load` left out, because the last write was cut short. It is 0 if nothing was lost. */
  get lostBytes(): number {
    return this.#native.lost_bytes();
  }

  get #native(): native.History {
    return this.held("history") as native.History;
  }

  /** Every version, branch, label and piece of data, with a typed key in a byte or two. */
  save(): Uint8Array<ArrayBuffer> {
    return this.#native.to_bytes() as Uint8Array<ArrayBuffer>;
  }

  /**
   * What is new since the last call, or since `load`. Store every write, in order. The first of a new
   * history holds everything, and so does one now and then. It has no bytes if nothing has changed.
   */
  nextWrite(): FileWrite {
    const all = this.#native.next_write() as Uint8Array<ArrayBuffer>;
    return { append: all.at(-1) === 1, bytes: all.slice(0, -1) };
  }

  /** Makes `nextWrite` give everything, as is needed if a write could not be stored. */
  forgetSave(): void {
    this.#native.forget_save();
  }

  /** Says which steps this history has, for `stepsMissingFrom` on a copy. */
  summary(): Uint8Array<ArrayBuffer> {
    return this.#native.summary() as Uint8Array<ArrayBuffer>;
  }

  /** The steps that the copy which gave `summary` lacks, for its `receive`. It ends any run of typing. */
  stepsMissingFrom(summary: Uint8Array | ArrayBuffer): Uint8Array<ArrayBuffer> {
    return this.#native.steps_missing_from(check.bytes(summary, "the summary")) as Uint8Array<ArrayBuffer>;
  }

  /**
   * Adds the steps that a copy gave, and returns the ids of the new ones. They may come twice or out of
   * order. The current version stays: `merge` joins the `heads`.
   * @throws {HistoryError} If they are damaged, or not from a copy of this history.
   */
  receive(steps: Uint8Array | ArrayBuffer): number[] {
    return Array.from(this.#native.receive(check.bytes(steps, "the steps")));
  }

  /** The ids of the versions that no other was made or merged from, oldest first. */
  get heads(): number[] {
    return Array.from(this.#native.heads());
  }

  /** A version's source in stretches, each with the step that wrote it, through merges and moves. */
  blame(id: number = this.currentId): Blamed[] {
    return check.fromJson(this.#native.blame(checkId(id)));
  }

  /** What a step does to the source of its parent, if it has one. */
  edits(id: number): TextEdit[] | null {
    return check.fromJson(this.#native.edits(checkId(id)));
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

  /** How many bytes a step takes when it is saved, before compression. */
  savedCost(id: number): number {
    return this.#native.saved_cost(checkId(id));
  }

  /** An estimate of the memory that a step takes, in bytes. */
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

  /** Adds a version after the one that it was made from, or else the current one, and returns its id. */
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
   * Joins another branch into the current version as a new step, and returns its id. If that would change
   * nothing there is no step, and it returns the id that was current already.
   * @throws {ConflictError} If there are conflicts that `choose` does not settle. Nothing is then changed.
   */
  merge(id: number, choose?: Chooser): number {
    return choosing(choose, (choices) => this.#native.merge(checkId(id), choices));
  }

  /**
   * Takes back one earlier step and keeps the later ones, as a new step. It returns an id as `merge` does.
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
