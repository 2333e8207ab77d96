import * as check from "./check.js";
import { patternOf, replacementOf } from "./regexp.js";
import type { Path, Place } from "./types.js";

/**
 * Literal text; or a `RegExp` with no lookaround or back reference, whose replacement is as for
 * `String.replace`; or a pattern in the syntax of Rust's `regex` crate, whose groups are `$1` and `${name}`.
 */
export type Search = string | RegExp | { readonly regex: string };

/** One of the library's named actions, and whether its arguments may hold template code. */
type Action = readonly [name: string, args: readonly string[], hasCode: boolean];

/** @internal */
export function actionsOf(edit: unknown): readonly Action[] {
  if (!(edit instanceof Edit)) throw check.wrongType("an edit", "an Edit, such as Edit.remove()", edit);
  return edit.actions;
}

function action(name: string, ...args: unknown[]): Edit {
  return new Edit([[name, args.map((arg) => check.string(arg, `each argument of the edit ${name}`)), false]]);
}

function search(from: Search, to: string): [verb: string, from: string, to: string] {
  if (typeof from === "string") return ["replace-literal", from, to];
  if (from instanceof RegExp) return ["replace", patternOf(from), replacementOf(from, check.string(to, "the replacement"))];
  if (typeof from?.regex === "string") return ["replace", from.regex, to];
  throw check.wrongType("what to replace", 'a string, a RegExp or { regex: "…" }', from);
}

/**
 * What to do to one node. It is plain data, which can be kept and used again.
 *
 * Markup is parsed where it goes, and is not sanitized. Every other string stays text.
 */
export class Edit {
  /** @internal */
  readonly actions: readonly Action[];

  /** @internal */
  constructor(actions: readonly Action[] = []) {
    this.actions = actions;
  }

  /** Both edits at once. */
  and(other: Edit): Edit {
    return new Edit([...this.actions, ...actionsOf(other)]);
  }

  /** This edit, keeping lines tidy: a removed element takes its line, and new markup gets its own. */
  tidy(): Edit {
    return this.and(action("tidy"));
  }

  /**
   * This edit, with the template code in its strings written as code. Without this it is escaped, except
   * for a piece that the element's own tag has already. Never use it on untrusted text.
   */
  withCode(): Edit {
    return new Edit(this.actions.map(([name, args]) => [name, args, true]));
  }

  static remove(): Edit {
    return action("remove");
  }

  /** Puts the element's children in its place. */
  static unwrap(): Edit {
    return action("unwrap");
  }

  static replaceWithText(text: string): Edit {
    return action("replace-with-text", text);
  }

  static replaceMarkup(markup: string): Edit {
    return action("replace", markup);
  }

  /** Makes the node the last child of the one element in `markup`. */
  static wrapMarkup(markup: string): Edit {
    return action("wrap", markup);
  }

  /** Moves the node to the one at `path` of the same version. */
  static moveTo(place: Place, path: Path): Edit {
    return action("move-to", place, check.toJson(check.path(path)));
  }

  static insertText(place: Place, text: string): Edit {
    return action("insert-text", place, text);
  }

  static insertMarkup(place: Place, markup: string): Edit {
    return action("insert-markup", place, markup);
  }

  /** Makes `text` the whole content. */
  static setText(text: string): Edit {
    return action("set-text", text);
  }

  /** Makes `markup` the whole content. */
  static setMarkup(markup: string): Edit {
    return action("set-markup", markup);
  }

  /** Replaces every match in each text at any depth. A match cannot cross a tag. */
  static replaceInText(from: Search, to: string): Edit {
    const [verb, ...args] = search(from, to);
    return action(`${verb}-in-text`, ...args);
  }

  static rename(name: string): Edit {
    return action("rename", name);
  }

  static setAttribute(name: string, value: string): Edit {
    return action("set-attr", name, value);
  }

  static removeAttribute(name: string): Edit {
    return action("remove-attr", name);
  }

  static renameAttribute(from: string, to: string): Edit {
    return action("rename-attr", from, to);
  }

  static replaceInAttribute(name: string, from: Search, to: string): Edit {
    const [verb, ...args] = search(from, to);
    return action(`${verb}-in-attr`, name, ...args);
  }

  /** Changes a prefix of each URL in the element's attributes, or in its content if it is a `style`. */
  static replaceUrl(from: string, to: string): Edit {
    return action("replace-url", from, to);
  }

  /** Gives an element that has no `id` one from its text, which the page does not have yet. */
  static slugId(): Edit {
    return action("slug-id");
  }

  /** Adds one or more words to an attribute such as `rel`. */
  static addToken(attribute: string, token: string): Edit {
    return action("add-token", attribute, token);
  }

  static removeToken(attribute: string, token: string): Edit {
    return action("remove-token", attribute, token);
  }

  static renameToken(attribute: string, from: string, to: string): Edit {
    return action("rename-token", attribute, from, to);
  }

  static addClass(name: string): Edit {
    return Edit.addToken("class", name);
  }

  static removeClass(name: string): Edit {
    return Edit.removeToken("class", name);
  }

  static renameClass(from: string, to: string): Edit {
    return Edit.renameToken("class", from, to);
  }
}
