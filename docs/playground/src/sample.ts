// What the playground opens on: a page, with a few versions so that there is a tree to try.

import { History, type Html, Recipe, parse } from "coppice-html";

const PAGE = `<!DOCTYPE html>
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

/** The sample, continued to a megabyte. */
export function longPage(): Html {
  const part = `\n${PAGE.slice(PAGE.indexOf("<P>"), PAGE.indexOf("<p onclick"))}`.repeat(25);
  return parse(PAGE + `<section>${part}</section>\n`.repeat(Math.ceil(1e6 / part.length)));
}

export function sampleHistory(): History {
  const rangeOf = (text: string) => {
    const start = history.current.toSource().indexOf(text);
    return { start, end: start + text.length };
  };
  const history = new History(parse(PAGE));
  history.commit(history.current.wrapRange(rangeOf("one old root"), "strong"), "Bold");
  history.commit(new Recipe(RECIPE).apply(history.current).page, "Recipe");
  history.undo();
  history.commit(history.current.splice(rangeOf("winter"), "late winter"), "Typing");
  history.commit(history.current.paste(rangeOf("seven"), "<em>seven</em>"), "Paste");
  return history;
}
