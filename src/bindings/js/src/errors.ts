import type { Conflict } from "./merge.js";
import type { Path } from "./types.js";

// Each name is spelled out, since a minifier renames classes.

/** Every refusal. An argument of the wrong type is a `TypeError` instead. */
export class CoppiceError extends Error {
  override name = "CoppiceError";
}

/** The module is not loaded yet, or an object was used after `free()`. */
export class StateError extends CoppiceError {
  override name = "StateError";
}

/** An option, a policy or a regular expression is not valid. */
export class OptionError extends CoppiceError {
  override name = "OptionError";
}

/** An offset is outside the source or inside a surrogate pair, or a range is backwards. */
export class OffsetError extends CoppiceError {
  override name = "OffsetError";
}

/** The input or the result is too large or too deep, or the module's memory is full. */
export class LimitError extends CoppiceError {
  override name = "LimitError";
}

/** Some bytes are not text in their encoding, or a text cannot be stored in it. */
export class EncodingError extends CoppiceError {
  override name = "EncodingError";
}

/** Some bytes are not a whole history, or a history lacks the version that a call needs. */
export class HistoryError extends CoppiceError {
  override name = "HistoryError";
}

/** A selector is not valid. */
export class SelectorError extends CoppiceError {
  override name = "SelectorError";
  /** The offset of the mistake in the selector. */
  readonly position: number = 0;
}

/** A pattern or its replacement is not valid, or cannot be tried on a page. */
export class PatternError extends CoppiceError {
  override name = "PatternError";
  /** The offset of the mistake in the pattern, if it is in one place. */
  readonly position: number | null = null;
}

/** A recipe is not valid. */
export class RecipeError extends CoppiceError {
  override name = "RecipeError";
  /** The line of the mistake, from 1. */
  readonly line: number = 1;
}

/** An edit has no meaning at its target, contradicts another, or would be read as something else. */
export class EditError extends CoppiceError {
  override name = "EditError";
  readonly path: Path | null = null;
}

/** No text keeps the rest of the source and reads back as this tree, or it would alter template code. */
export class SourceError extends CoppiceError {
  override name = "SourceError";
  /** The node that would not be read back. */
  readonly path: Path = [];
}

/** A merge has conflicts for which no side was chosen. */
export class ConflictError extends CoppiceError {
  override name = "ConflictError";
  readonly conflicts: readonly Conflict[] = [];
  /** The merged source, with git's markers around those conflicts. */
  readonly withMarkers: string = "";
}

const THROWN_BY_MODULE = {
  ConflictError,
  EditError,
  EncodingError,
  HistoryError,
  LimitError,
  OffsetError,
  OptionError,
  PatternError,
  RecipeError,
  SelectorError,
  SourceError,
};

/** @internal The module makes its errors through this. `fields` is a JSON object. */
export function createError(name: keyof typeof THROWN_BY_MODULE, message: string, fields: string): CoppiceError {
  return Object.assign(new THROWN_BY_MODULE[name](message), JSON.parse(fields) as object);
}
