import * as check from "./check.js";
import { Handle } from "./handle.js";
import { Html, versionOf } from "./html.js";
import { enter } from "./module.js";
import * as native from "./native/coppice.js";

export interface Applied {
  readonly page: Html;
  /** For each rule, how many elements it matched, and how many of those it changed. */
  readonly counts: readonly { readonly matched: number; readonly changed: number }[];
}

/** A line and a column, both from 1. */
interface Location {
  readonly line: number;
  readonly column: number;
}

/** What one rule found at one place. */
export interface Finding extends Location {
  readonly end: Location;
  /** The rule's name, or else what it looks for. */
  readonly rule: string;
  readonly severity: "error" | "warning" | "note";
  readonly message: string;
  readonly fix: { readonly start: Location; readonly end: Location; readonly old: string; readonly new: string } | null;
}

/** A place that an edit of a template outdated and could not change. */
export interface Leftover extends Location {
  readonly kind: "class" | "attribute" | "word" | "URL" | "message";
  /** The old name that code still has, or the start of a message whose translations are outdated. */
  readonly name: string;
}

/** Rules that each select and edit, in the TOML format that `coppice apply` reads. */
export class Recipe extends Handle {
  /**
   * `includes` has the text of each recipe that this one includes, by its path.
   * @throws {RecipeError} If the recipe has a mistake.
   */
  constructor(toml: string, options: { readonly includes?: Readonly<Record<string, string>> } = {}) {
    const includes = check.toJson(check.options(options, { includes: "object" }).includes ?? {});
    super(enter(() => native.Recipe.from_toml(check.string(toml, "the recipe"), includes)));
  }

  get #native(): native.Recipe {
    return this.held("recipe") as native.Recipe;
  }

  /** The selector of each rule. */
  get selectors(): string[] {
    return this.#native.selectors();
  }

  /** What the rules find in the page as it is, from the top down. */
  check(page: Html): Finding[] {
    return check.fromJson(this.#native.check(versionOf(page)));
  }

  /** What the rules outdated and could not change, when they made `edited` of the template `page`. */
  leftovers(page: Html, edited: Html): Leftover[] {
    return check.fromJson(this.#native.leftovers(versionOf(page), versionOf(edited)));
  }

  /** Runs the recipe's examples. */
  test(): { readonly name: string; readonly failure: string | null }[] {
    return check.fromJson(this.#native.test());
  }

  /** Runs the rules in order. @throws {EditError} If any of them is refused. */
  apply(page: Html): Applied {
    const applied = this.#native.apply(versionOf(page));
    return { counts: check.fromJson(applied.counts), page: new Html(applied.into_version()) };
  }
}
