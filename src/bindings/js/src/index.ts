export { applySteps } from "./apply-steps.js";
export { diff, domSteps, redline, review, textEdits } from "./compare.js";
export type { Change, DiffOptions, Redline, ReviewChange, TextEdit } from "./compare.js";
export { type Decoded, decode } from "./decode.js";
export { type DomPosition, domPositionAt, sourceOffsetOf } from "./dom-positions.js";
export { Edit, type Search } from "./edit.js";
export {
  ConflictError,
  CoppiceError,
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
  StateError,
} from "./errors.js";
export { type Blamed, type FileWrite, History, type Step } from "./history.js";
export { Html, type Match, type ParseOptions, parse } from "./html.js";
export { type Choice, type Chooser, type Conflict, merge, reconcile } from "./merge.js";
export { type ModuleSource, init } from "./module.js";
export { Node } from "./node.js";
export { type Applied, type Finding, type Leftover, Recipe } from "./recipe.js";
export { type Policy, type Preset, Sanitizer, policyWarnings, presetPolicy } from "./sanitize.js";
export { type Suggestion, Suggestions, suggestions } from "./suggestions.js";
export { assertHtmlContains, assertHtmlEqual, canonical, htmlMatchers, htmlSerializer } from "./testing.js";
export type { HtmlMatchers, MatcherResult, Tested } from "./testing.js";
export type * from "./types.js";
