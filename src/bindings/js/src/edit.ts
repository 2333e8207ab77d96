import * as check from "./check.js";
import type { Path, Place } from "./types.js";

/** Literal text, or a pattern in the syntax of Rust's `regex` crate, whose groups are `$1` and `${name}`. */
export type Search = string | { readonly regex: string };

/** The name of an action, and then its arguments. `native/edit.rs` reads these. */
type Action = readonly string[];

/** @internal */
export function actionsOf(edit: unknown): readonly Action[] {
  if (!(edit instanceof Edit)) throw check.wrongType("an edit", "an Edit, such as Edit.remove()", edit);
  return edit.actions;
}

function action(name: string, ...args: unknown[]): Edit {
  return new Edit([[name, ...args.map((arg) => check.string(arg, `each argument of Edit.${name}`))]]);
}

function search(from: Search): [kind: string, from: string] {
  if (typeof from === "string") return ["literal", from];
  if (typeof from?.regex === "string") return ["regex", from.regex];
  throw check.wrongType("what to replace", 'a string or { regex: "…" }', from);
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

  static remove(): Edit {
    return action("remove");
  }

  /** Puts the element's children in its place. */
  static unwrap(): Edit {
    return action("unwrap");
  }

  static replaceWithText(text: string): Edit {
    return action("replaceWithText", text);
  }

  static replaceMarkup(markup: string): Edit {
    return action("replaceMarkup", markup);
  }

  /** Makes the node the last child of the one element in `markup`. */
  static wrapMarkup(markup: string): Edit {
    return action("wrapMarkup", markup);
  }

  /** Moves the node to the one at `path` of the same version. */
  static moveTo(place: Place, path: Path): Edit {
    return action("moveTo", place, check.toJson(check.path(path)));
  }

  static insertText(place: Place, text: string): Edit {
    return action("insertText", place, text);
  }

  static insertMarkup(place: Place, markup: string): Edit {
    return action("insertMarkup", place, markup);
  }

  /** Makes `text` the whole content. */
  static setText(text: string): Edit {
    return action("setText", text);
  }

  /** Makes `markup` the whole content. */
  static setMarkup(markup: string): Edit {
    return action("setMarkup", markup);
  }

  /** Replaces every match in each text at any depth. A match cannot cross a tag. */
  static replaceInText(from: Search, to: string): Edit {
    return action("replaceInText", ...search(from), to);
  }

  static rename(name: string): Edit {
    return action("rename", name);
  }

  static setAttribute(name: string, value: string): Edit {
    return action("setAttribute", name, value);
  }

  static removeAttribute(name: string): Edit {
    return action("removeAttribute", name);
  }

  static renameAttribute(from: string, to: string): Edit {
    return action("renameAttribute", from, to);
  }

  static replaceInAttribute(name: string, from: Search, to: string): Edit {
    return action("replaceInAttribute", name, ...search(from), to);
  }

  /** Changes a prefix of each URL in the element's attributes. */
  static replaceUrl(from: string, to: string): Edit {
    return action("replaceUrl", from, to);
  }

  /** Gives an element that has no `id` one from its text, which the page does not have yet. */
  static slugId(): Edit {
    return action("slugId");
  }

  /** Adds one word to an attribute such as `rel`. */
  static addToken(attribute: string, token: string): Edit {
    return action("addToken", attribute, token);
  }

  static removeToken(attribute: string, token: string): Edit {
    return action("removeToken", attribute, token);
  }

  static renameToken(attribute: string, from: string, to: string): Edit {
    return action("renameToken", attribute, from, to);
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
