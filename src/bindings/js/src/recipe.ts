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

/** Rules that each select and edit, in the TOML format that `coppice apply` reads. */
export class Recipe extends Handle {
  /** @throws {RecipeError} If the recipe has a mistake. */
  constructor(toml: string) {
    super(enter(() => native.Recipe.from_toml(check.string(toml, "the recipe"))));
  }

  get #native(): native.Recipe {
    return this.held("recipe") as native.Recipe;
  }

  /** The selector of each rule. */
  get selectors(): string[] {
    return this.#native.selectors();
  }

  /** Runs the rules in order. @throws {EditError} If any of them is refused. */
  apply(page: Html): Applied {
    const applied = this.#native.apply(versionOf(page));
    return { counts: check.fromJson(applied.counts), page: new Html(applied.into_version()) };
  }
}
