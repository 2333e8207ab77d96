// The box that holds a selector, a pattern or a recipe, and shows what it matches.

import { type Html, type Node, Recipe, type Span } from "coppice-html";

import { counted, find, messageOf } from "./dom.js";
import type { Editor } from "./editor.js";
import type { Preview } from "./preview.js";
import { firstIndex } from "./text.js";

/** Only so many matches around the caret are marked, since more would make typing slow. */
const MOST_MARKED = 1000;

const isRecipe = (query: string): boolean => /^\s*(version\s*=|\[\[)/m.test(query);
const isPattern = (query: string): boolean => query.trimStart().startsWith("<");

/** An element that the parser implied has no tag, and may have no span either. */
const tagOf = (element: Node | undefined): Span | null => element?.startTagSpan ?? element?.span ?? null;

function withRecipe<T>(toml: string, use: (recipe: Recipe) => T): T {
  const recipe = new Recipe(toml);
  try {
    return use(recipe);
  } finally {
    recipe.free();
  }
}

/** What a selector or a pattern matches, or what any rule of a recipe does before the first has run. */
function matchesOf(page: Html, query: string): Node[] {
  if (isPattern(query)) return page.findPattern(query).flatMap(({ nodes }) => nodes[0] ?? []);
  const select = (selector: string) => (selector.trim() ? page.select(selector) : []);
  if (!isRecipe(query)) return select(query);
  return withRecipe(query, (recipe) => {
    // A rule that looks for a pattern or a text has a selector that takes everything.
    if (!/^\s*(pattern|text|sentence)\s*=/m.test(query)) return select(recipe.selectors.join(", "));
    const lines = Array.from(page.toSource().matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g));
    return recipe.check(page).flatMap(({ line, column }) => {
      const text = lines[line - 1];
      return (text && page.nodeAt(text.index + Array.from(text[0]).slice(0, column - 1).join("").length)) || [];
    });
  });
}

export class QueryBox {
  readonly #box = find<HTMLTextAreaElement>("#query");
  readonly #replacement = find<HTMLInputElement>("#replacement input");
  readonly #editor: Editor;
  readonly #preview: Preview;
  /** What the user had written before trying an example. */
  #own = { query: "", replacement: "" };
  #example = "";

  constructor(editor: Editor, preview: Preview) {
    [this.#editor, this.#preview] = [editor, preview];
    // What the user writes here outlives a reload, for as long as the tab is open.
    for (const [key, field] of [["query", this.#box], ["replacement", this.#replacement]] as const) {
      field.value = history.state?.[key] ?? field.value;
    }
    this.#box.oninput = this.#replacement.oninput = () => {
      history.replaceState({ query: this.#box.value, replacement: this.#replacement.value }, "");
      if (editor.isFresh) this.show();
    };
    this.#box.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing || isRecipe(this.#box.value)) return;
      event.preventDefault();
      this.step(event.shiftKey ? -1 : 1);
    };
  }

  /** Marks the matches and counts them. `current` is the index of the one that was stepped to. */
  show(current?: number): void {
    const [query, output] = [this.#box.value, find("#matches")];
    let matches: Node[] = [];
    try {
      matches = matchesOf(this.#editor.page, query);
      output.textContent = query.trim() && (current === undefined ? "" : `${current + 1} of `) + counted(matches.length, "match", "matches");
      output.className = "";
    } catch (error) {
      output.textContent = messageOf(error);
      output.className = "failed";
    }
    find("#replacement").hidden = !isPattern(query);
    find("#apply").disabled = !(isPattern(query) ? this.#replacement.value : isRecipe(query)) || output.className === "failed";
    find("#previous").disabled = find("#next").disabled = matches.length === 0;
    find("#restore").hidden = !this.#own.query || query !== this.#example;

    const first = Math.max(0, this.#indexFrom(matches, this.#editor.source.selection.start) - MOST_MARKED / 2);
    const marked = matches.slice(first, first + MOST_MARKED);
    this.#editor.source.markMatches(marked.flatMap((element) => element.startTagSpan ?? []));
    if (this.#editor.isFresh) this.#preview.markMatches(marked);
  }

  /** Selects the match after the caret, or the one before it. */
  step(direction: 1 | -1): void {
    if (find("#next").disabled) return;
    const { page, source } = this.#editor;
    const matches = matchesOf(page, this.#box.value);
    const { start, end } = source.selection;
    const next = this.#indexFrom(matches, direction > 0 && start < end ? start + 1 : start);
    const index = (next + (direction > 0 ? 0 : matches.length - 1)) % matches.length;
    const tag = tagOf(matches[index]);
    if (!tag) return;
    source.select(tag);
    if (this.#editor.isFresh) this.#preview.showCaret(tag.start);
    this.show(index);
  }

  #indexFrom(matches: Node[], offset: number): number {
    return firstIndex(matches.length, (index) => (tagOf(matches[index])?.start ?? -1) >= offset);
  }

  apply(): void {
    const [{ page }, query] = [this.#editor, this.#box.value];
    if (isPattern(query)) this.#editor.commit("Pattern", { page: page.replacePattern(query, this.#replacement.value) });
    else this.#editor.commit("Recipe", withRecipe(query, (recipe) => recipe.apply(page)));
  }

  tryExample(query: string, replacement = this.#replacement.value): void {
    if (this.#box.value !== this.#example) this.#own = { query: this.#box.value, replacement: this.#replacement.value };
    this.#example = query;
    this.#write(query, replacement);
  }

  restore(): void {
    this.#write(this.#own.query, this.#own.replacement);
  }

  #write(query: string, replacement: string): void {
    this.#replacement.value = replacement;
    this.#box.focus();
    this.#box.select();
    // Setting its value would empty the box's own undo stack.
    document.execCommand("insertText", false, query);
  }
}
