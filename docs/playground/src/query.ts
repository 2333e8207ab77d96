// The box that holds a selector or a recipe.

import { type Html, Recipe, type Span } from "coppice-html";

/** Marking more than this many matches would make typing slow. */
const MOST_MARKED = 2000;

export interface Matches {
  readonly count: number;
  /** The start tags of the first of them. */
  readonly spans: Span[];
}

export function isRecipe(query: string): boolean {
  return /^\s*(version\s*=|\[\[)/m.test(query);
}

function withRecipe<T>(toml: string, use: (recipe: Recipe) => T): T {
  const recipe = new Recipe(toml);
  try {
    return use(recipe);
  } finally {
    recipe.free();
  }
}

/** What a selector matches, or what any rule of a recipe matches before the first of them has run. */
export function matchesOf(page: Html, query: string): Matches {
  const selector = isRecipe(query) ? withRecipe(query, (recipe) => recipe.selectors.join(", ")) : query;
  const found = selector.trim() ? page.select(selector) : [];
  return { count: found.length, spans: found.slice(0, MOST_MARKED).flatMap((node) => node.startTagSpan ?? []) };
}

export function applyRecipe(page: Html, toml: string): Html {
  return withRecipe(toml, (recipe) => recipe.apply(page).page);
}
