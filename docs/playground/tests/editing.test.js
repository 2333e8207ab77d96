// Typing, the commands, the query box and the visual editor.

import assert from "node:assert/strict";
import { test } from "node:test";

import { inView, visit } from "./visit.js";

test("typing patches the preview in place, and updates the diagnostics", async (t) => {
  const { tab, preview, bytes } = await visit(t);
  const table = await preview.locator("table").elementHandle();
  await tab.locator(".cm-content").click();
  await tab.keyboard.press("Control+End");
  await tab.keyboard.type("<p>😀 new</i>");
  await preview.getByText("😀 new").waitFor();
  await tab.getByRole("button", { name: "2 problems" }).click();
  await tab.locator(".cm-panel-lint", { hasText: "</i> closes nothing" }).waitFor();
  assert.ok(await table.evaluate((it) => it.isConnected));
  assert.match((await bytes()).toString(), /charset=utf-8.*😀 new/s);
});

test("a click in either pane shows the place in the other", async (t) => {
  const { tab, preview, line, source, selectWord } = await visit(t);
  await line("Pea sticks").click();
  await preview.locator("[data-caret]", { hasText: "Pea sticks" }).waitFor();
  await preview.getByRole("link").click();
  await tab.keyboard.type("|");
  assert.match(await source(), /deer>de\|er</);
  await preview.getByText("de|er").waitFor();
  await selectWord("h2");
  await tab.keyboard.type("A");
  assert.match(await source(), /<h2>A year&rsquo;s/);
});

test("bold, link and heading act on the selection, and a message goes when it no longer holds", async (t) => {
  const { tab, line, source, selectWord, says } = await visit(t);
  await selectWord("p");
  await tab.keyboard.press("Control+b");
  assert.match(await source(), /<P><strong>Cut<\/strong> a hazel/);
  await tab.keyboard.press("Control+b");
  await tab.keyboard.press("Control+k");
  await tab.keyboard.type('/a"b\n');
  await line('<P><a href="/a&quot;b">Cut</a> a hazel').waitFor();
  await tab.keyboard.press("Control+Alt+2");
  await tab.keyboard.type("Fell");
  assert.match(await source(), /<h2><a href="\/a&quot;b">Fell<\/a> a hazel/);
  await tab.keyboard.press("Control+b");
  await says("Select some text");
  await tab.keyboard.press("Shift+ArrowLeft");
  await tab.locator("#message").waitFor({ state: "hidden" });
});

test("the link field is empty, or has the link's own address", async (t) => {
  const { tab, preview, press, line, selectWord } = await visit(t);
  const field = tab.getByLabel("Link to");
  for (const [selector, href] of [["p", "/one"], ["h2", "/two"]]) {
    await selectWord(selector);
    await press(/^Link$/);
    assert.equal(await field.inputValue(), "");
    await tab.keyboard.type(`${href}\n`);
    await line(`<a href="${href}">`).waitFor();
  }
  await preview.getByRole("link", { name: "deer" }).click();
  await press(/^Link$/);
  assert.equal(await field.inputValue(), "https://example.org/deer");
  await tab.keyboard.type("/roe\n");
  await line(/<a href=.?\/roe.?>deer<\/a>/).waitFor();
});

test("Heading changes the selected blocks, and changes them back", async (t) => {
  const { tab, open, press, line, source } = await visit(t);
  const file = "<p>One\n<P>Two</P>\n<p>Three</p>\n<H1>Four</H1>\n";
  await open("a.html", file);
  for (const [word, changed] of [["Two", /<p>One\n<h2>Two<\/h2>\n<p>Three/i], ["Four", /Three<\/p>\n<p>Four<\/p>/i]]) {
    await line(word).click({ clickCount: 3 });
    await press(/^Heading$/);
    assert.match(await source(), changed);
    await press(/^Heading$/);
    assert.equal(await source(), file);
  }
  await tab.keyboard.press("Control+a");
  await press(/^Heading$/);
  assert.match(await source(), /^<h2>One\s*<\/h2>\s*<h2>Two<\/h2>\n<h2>Three<\/h2>\n<H1>Four/i);
});

test("shortcuts work on other keyboard layouts", async (t) => {
  const { tab, at, selectWord } = await visit(t);
  const press = (key, code, more) => tab.locator(".cm-content").dispatchEvent("keydown", { key, code, ctrlKey: true, ...more });
  await selectWord("p");
  await press("и", "KeyB"); // Russian
  await at("5. Bold");
  await press("@", "Digit2", { altKey: true, modifierAltGraph: true }); // Spanish, typing "@"
  await press("é", "Digit2", { altKey: true }); // French
  await at("6. Heading");
  await press("z", "KeyY"); // German
  await at("5. Bold");
});

test("the source is searched, and matches are marked and stepped through", async (t) => {
  const { tab, preview, press, enter } = await visit(t);
  await press("Search");
  await tab.keyboard.type("years\n\n");
  await tab.locator(".cm-activeLine", { hasText: "3 years" }).waitFor();
  await tab.locator("#query").click();
  await tab.keyboard.type("li");
  assert.deepEqual([await tab.locator(".match").count(), await preview.locator("[data-match]").count()], [3, 3]);
  for (const [button, count, hasText] of [["Next", 1, "Cut in"], ["Next", 2, "deer"], ["Previous", 1, "Cut in"], ["Previous", 3, "Wait"]]) {
    await press(`${button} match`);
    assert.equal(await tab.locator("#matches").textContent(), `${count} of 3 matches`);
    await tab.locator(".cm-activeLine", { hasText }).waitFor();
  }
  await tab.locator("#query").click();
  await enter(" >");
  await tab.locator("#matches.failed").waitFor();
  await tab.locator("#query").fill('version = 2\n[[rule]]\npattern = "<em>$WORD</em>"\nreplace = "<i>$WORD</i>"');
  assert.deepEqual(await preview.locator("[data-match]").allTextContents(), ["coppice", "seven"]);
});

test("the examples apply, and the user's own query comes back", async (t) => {
  const { tab, press, source, enter } = await visit(t);
  const query = tab.locator("#query");
  await query.click();
  await enter("td");
  await press("Try a recipe");
  await tab.keyboard.press("Control+z");
  assert.equal(await query.inputValue(), "td");
  await press("Try a recipe");
  await press("Apply");
  assert.match(await source(), /<ol>\n {2}<li>Cut.*\/deer rel="noopener">/s);
  await press("Try a pattern");
  assert.equal(await tab.locator("#matches").textContent(), "2 matches");
  await press("Apply");
  assert.match(await source(), /<td><b>3<\/b> winters.*<td><b>7<\/b> winters/s);
  await press("Put mine back");
  assert.equal(await query.inputValue(), "td");
});

test("an edit in Tiptap changes only itself in the source", async (t) => {
  const { tab, press, line, source, enter } = await visit(t);
  const before = await source();
  const replace = async (selector, text) => {
    await tab.locator(`#visual ${selector}`).first().dblclick({ position: { x: 9, y: 9 } });
    await enter(text);
    await line(text).waitFor();
  };
  await press("Edit visually");
  await replace("p", "Fell");
  await replace("td p", "Three");
  assert.equal(await source(), before.replace("<P>Cut", "<P>Fell").replace("<td>3", "<td>Three"));

  await press("0. Start");
  const start = await source();
  await replace("h2", "One");
  assert.equal(await source(), start.replace("<h2>The", "<h2>One"));
  await tab.keyboard.press("Control+z");
  await tab.locator("#visual h2", { hasText: "The year" }).waitFor();
  assert.equal(await source(), start);
});

test("a 1 MB page is typed in with a selector in the box, and a step costs bytes", async (t) => {
  const { tab, preview, press, line, selectWord, enter, at } = await visit(t);
  await tab.locator("#query").fill("li");
  await press("Try one of 1 MB");
  await selectWord("p");
  await enter("Coppice");
  await preview.getByText("Coppice a hazel").waitFor();
  await at("6. Typing");
  assert.ok(Number(await tab.locator("#tree data").last().getAttribute("value")) < 200);

  await tab.keyboard.press("Control+End");
  await enter("<li>Last");
  await preview.locator("[data-match]", { hasText: "Last" }).waitFor();
  for (const [version, text] of [["6. Typing", "Coppice a hazel"], ["7. Typing", "<li>Last"]]) {
    await press(version);
    await inView(line(text));
  }
});

test("on a dark phone, every control is reached, and Undo and messages stay in view", async (t) => {
  const { tab, press } = await visit(t, { viewport: { width: 360, height: 740 }, colorScheme: "dark" });
  const reached = new Set();
  for (let step = 0; step < 30; step++) {
    await tab.keyboard.press("Tab");
    reached.add(await tab.evaluate(() => document.activeElement.id || document.activeElement.ariaLabel));
  }
  for (const name of ["open", "bold", "Source", "query", "undo", "Pick 4. Paste"]) assert.ok(reached.has(name), name);
  assert.ok(await tab.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  assert.equal(await tab.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(20, 23, 19)");

  await tab.locator("#undo").focus();
  const place = await tab.locator("#undo").boundingBox();
  for (let tap = 0; tap < 2; tap++) {
    await press("Undo");
    await tab.evaluate(() => new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted))));
    assert.deepEqual(await tab.locator("#undo").boundingBox(), place);
  }
  await tab.getByLabel("Pick 2.").check();
  await press("Take back");
  await inView(tab.locator("#message"));
});

test("visual edits are each their own, and the caret and the buttons follow them", async (t) => {
  const { tab, open, press, enter, line, source } = await visit(t);
  const selectWord = (index) => tab.locator("#visual p").nth(index).dblclick({ position: { x: 9, y: 9 } });
  await open("days.html", "<p id=open>Monday</p>\n<p id=close>Friday</p>");
  await press("Edit visually");
  for (const [index, word] of [[1, "Monday"], [0, "Sunday"]]) await selectWord(index).then(() => enter(word));
  await line("Sunday").waitFor();
  assert.equal(await source(), "<p id=open>Sunday</p>\n<p id=close>Monday</p>");

  await tab.waitForTimeout(1000);
  await enter(" at noon");
  await line("noon").waitFor();
  await tab.keyboard.press("Control+z");
  await line("Sunday</p>").waitFor();
  await enter("s");
  await line("Sundays").waitFor();

  await selectWord(1);
  await press(/^Bold$/);
  await line("<strong>Monday").waitFor();
  await press("Heading");
  await line("<h2").waitFor();
  assert.equal(await source(), "<p id=open>Sundays</p>\n<h2 id=close><strong>Monday</strong></h2>");
});

test("a recipe that is being written outlives a reload", async (t) => {
  const { tab, reload } = await visit(t);
  await tab.locator("#query").fill("version = 2");
  await reload();
  assert.equal(await tab.locator("#query").inputValue(), "version = 2");
});
