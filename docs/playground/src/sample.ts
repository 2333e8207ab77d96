// What the playground opens on: a page, with a few versions so that there is a tree to try.

import { History, type Html, Recipe, type Span, parse } from "coppice-html";

import type { Result } from "./editor.js";
import { setNote } from "./notes.js";
import { caretAt } from "./text.js";

const PAGE = `<!DOCTYPE html>
<meta charset=utf-8>
<title>Cutting hazel</title>
<!-- Whatever you edit, the rest keeps its spelling. -->
<H1 class='title'>Cutting hazel</H1>

<P>Cut a hazel to the ground and it grows back
as a dozen stems, all sharing one old root.
That is a <em>coppice</em>.

<h2>The year&rsquo;s work</h2>
<ul>
  <li>Cut in winter, close to the stool.
  <li>Keep the <a href=https://example.org/deer>deer</a> off.
  <li>Wait seven years.
</ul>

<table>
  <tr><th>Age<th>Good for
  <tr><td>3 years<td>Pea sticks
  <tr><td>7 years<td>Hurdles &amp; thatching spars
</table>

<p onclick="alert('never runs')">Nothing is wasted.</span>
`;

export const RECIPE = `version = 1

[[rule]]
select = "a[href^='http']"
add-token = { rel = "noopener" }

[[rule]]
select = "ul"
rename = "ol"
`;

export const PATTERN = "<td>$AGE years</td>";
export const REPLACEMENT = "<td><b>$AGE</b> winters</td>";

/** The sample, continued to a megabyte. It belongs to no file that was opened before it. */
export function longPage(): Result {
  const part = `\n${PAGE.slice(PAGE.indexOf("<P>"), PAGE.indexOf("<p onclick"))}`.repeat(25);
  const page = parse(PAGE + `<section>${part}</section>\n`.repeat(Math.ceil(1e6 / part.length)));
  return { page, selection: caretAt(0), file: { name: "long.html", bytes: new Uint8Array() } };
}

export function sampleHistory(): History {
  const history = new History(parse(PAGE));
  const rangeOf = (text: string) => {
    const start = history.current.toSource().indexOf(text);
    return { start, end: start + text.length };
  };
  const commit = (label: string, text: string, edit: (page: Html, range: Span) => Html) => {
    const before = rangeOf(text);
    const id = history.commit(edit(history.current, before), label);
    setNote(history, id, { before, after: caretAt(rangeOf(text).end) });
  };
  commit("Bold", "one old root", (page, range) => page.wrapRange(range, "strong"));
  commit("Recipe", "/deer", (page) => new Recipe(RECIPE).apply(page).page);
  history.undo();
  commit("Typing", "winter", (page, range) => page.splice(range, "late winter"));
  commit("Paste", "seven", (page, range) => page.paste(range, "<em>seven</em>"));
  return history;
}
