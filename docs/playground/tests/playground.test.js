// Drives the playground in Chromium, which must be on PATH, through its keyboard and mouse.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import { chromium } from "playwright-core";

import { serve } from "../serve.js";

const server = await serve(0);
const browser = await chromium.launch({ executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim() });
after(() => Promise.all([browser.close(), server.stop()]));

/** A new visitor's tab. The test fails if the page throws, or fetches anything from elsewhere. */
async function visit(t, options = {}) {
  const context = await browser.newContext(options);
  const [tab, faults] = [await context.newPage(), []];
  tab.on("pageerror", (error) => faults.push(error));
  await context.route((url) => !url.href.startsWith(server.url), (route) => (faults.push(route.request().url()), route.abort()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await tab.goto(server.url);
  await tab.waitForSelector("#tree li");
  const preview = tab.frameLocator("#preview iframe");
  const press = (name) => tab.getByRole("button", { name }).last().click();
  const download = async () => (await Promise.all([tab.waitForEvent("download"), press("Download")]))[0];
  return {
    tab,
    preview,
    press,
    download,
    bytes: async () => readFileSync(await (await download()).path()),
    source: async () => (await tab.locator(".cm-line").allTextContents()).join("\n"),
    says: (pattern) => tab.locator("#message", { hasText: pattern }).waitFor(),
    saved: () => tab.locator("#saved", { hasText: /^Saved$/ }).waitFor(),
    pick: (id) => tab.getByLabel(`Pick ${id}.`).check(),
    /** Double-clicks the first word of what `selector` finds in the preview. */
    selectWord: (selector) => preview.locator(selector).first().dblclick({ position: { x: 9, y: 9 } }),
    async open(name, buffer) {
      const [chooser] = await Promise.all([tab.waitForEvent("filechooser"), press("Open…")]);
      await chooser.setFiles({ name, mimeType: "text/html", buffer });
    },
  };
}

test("typing patches the preview in place, and updates the diagnostics", async (t) => {
  const { tab, preview } = await visit(t);
  const table = await preview.locator("table").elementHandle();
  await tab.locator(".cm-content").click();
  await tab.keyboard.press("Control+End");
  await tab.keyboard.type("<p>😀 new</i>");
  await preview.getByText("😀 new").waitFor();
  await tab.getByRole("button", { name: "2 problems" }).click();
  await tab.locator(".cm-panel-lint", { hasText: "</i>" }).waitFor();
  assert.ok(await table.evaluate((it) => it.isConnected));
});

test("a click in either pane shows the place in the other", async (t) => {
  const { tab, preview, source, selectWord } = await visit(t);
  await tab.locator(".cm-line", { hasText: "Pea sticks" }).click();
  assert.equal((await preview.locator("[data-caret]").textContent()).trim(), "Pea sticks");
  await preview.getByRole("link").click();
  await tab.keyboard.type("|");
  assert.match(await source(), /deer>de\|er</);
  await selectWord("h2");
  await tab.keyboard.type("A");
  assert.match(await source(), /<h2>A year&rsquo;s/);
});

test("bold, link and heading act on the selection, by keyboard", async (t) => {
  const { tab, source, selectWord, says } = await visit(t);
  await selectWord("p");
  await tab.keyboard.press("Control+b");
  assert.match(await source(), /<P><strong>Cut<\/strong> a hazel/);
  await tab.keyboard.press("Control+b");
  await tab.keyboard.press("Control+k");
  await tab.keyboard.type('/a"b\n');
  await tab.locator(".cm-line", { hasText: '<P><a href="/a&quot;b">Cut</a> a hazel' }).waitFor();
  await tab.keyboard.press("Control+Alt+2");
  await tab.keyboard.type("Fell");
  assert.match(await source(), /<h2><a href="\/a&quot;b">Fell<\/a> a hazel/);
  await tab.keyboard.press("Control+b");
  await says("Select some text");
});

test("a selector's matches are marked, and a recipe is applied", async (t) => {
  const { tab, preview, press, source } = await visit(t);
  await tab.getByLabel("Selector or recipe").click();
  await tab.keyboard.type("li");
  assert.deepEqual([await tab.locator(".match").count(), await preview.locator("[data-match]").count()], [3, 3]);
  await tab.keyboard.type(" >");
  await tab.locator("#matches.failed").waitFor();
  await press("Try a recipe");
  await press("Apply");
  assert.match(await source(), /<ol>\n {2}<li>Cut.*\/deer rel="noopener">/s);
});

test("the caret survives undo, a jump, a merge and taking a step back", async (t) => {
  const { tab, press, pick, source, selectWord } = await visit(t);
  await selectWord("td");
  await tab.keyboard.press("Control+z");
  assert.match(await source(), /Wait seven/);
  await press("0. Start");
  assert.doesNotMatch(await source(), /strong/);
  await pick(2);
  await pick(4);
  await press("Redline");
  assert.equal((await tab.frameLocator("#redline-dialog iframe").locator("main ins", { hasText: "late" }).textContent()).trim(), "late");
  await tab.keyboard.press("Escape");
  await press("Merge");
  await pick(1);
  await press("Take back");
  await tab.locator(".cm-content").focus();
  await tab.keyboard.type("Three");
  assert.match(await source(), /sharing one old root\..*<ol>.*late winter.*<td>Three years/s);
  assert.equal(await tab.locator("#tree path.merged").count(), 1);
});

test("a conflict is put to the user", async (t) => {
  const { tab, press, pick, source, selectWord, saved } = await visit(t);
  for (const word of ["Trim", "Fell"]) {
    await press("4. Paste");
    await selectWord("p");
    await tab.keyboard.type(word);
    await saved();
  }
  await pick(5);
  await pick(6);
  await press("Merge");
  await tab.getByLabel("5. Typing: Trim").check();
  await press("Keep these");
  await tab.locator("#tree li", { hasText: "7." }).waitFor();
  assert.match(await source(), /<P>Trim a hazel/);
});

test("a file comes back with only its changes, and can fetch and run nothing", async (t) => {
  const { tab, preview, open, bytes, download, selectWord, says } = await visit(t);
  const hostile = '<img src="http://127.0.0.1:9/a" onerror="parent.ran=1"><script>parent.ran=1</script>';
  const file = (line) => `\ufeff<P>😀\r\n${hostile}\r\n\n<H3>${line}</H3>\r\n`;
  await open("my page.html", Buffer.from(file("café")));
  await selectWord("h3");
  await tab.keyboard.type("a\nb");
  await preview.getByText("a b").waitFor();
  assert.equal((await bytes()).toString().replace(/\n +b/, "\nb"), file("a\r\nb"));
  assert.equal((await download()).suggestedFilename(), "my page.html");
  assert.equal(await tab.evaluate(() => window.ran), undefined);

  await open("old.html", Buffer.from("<meta charset=latin1>\xe9", "latin1"));
  await says("windows-1252");
  assert.equal((await bytes()).toString(), "\ufeff<meta charset=latin1>é");
  await open("unknown.html", Buffer.from("\xe9", "latin1"));
  await says("declares no encoding");
});

test("a reload keeps the whole history and the caret", async (t) => {
  const { tab, press, source, selectWord, saved } = await visit(t);
  await selectWord("p");
  await tab.keyboard.type("Fell");
  await saved();
  const rows = await tab.locator("#tree span").allTextContents();
  await tab.reload();
  await tab.locator(".cm-content").focus();
  assert.deepEqual(await tab.locator("#tree span").allTextContents(), rows);
  await tab.keyboard.type("!");
  assert.match(await source(), /<P>Fell! a hazel/);
  await press("2. Recipe");
  assert.match(await source(), /<P>Cut a.*<ol>/s);
});

test("damaged storage is reported, and the page is kept", async (t) => {
  const { tab, source, selectWord, saved, says } = await visit(t);
  await selectWord("p");
  await tab.keyboard.type("Fell");
  await saved();
  await tab.evaluate(() => new Promise((done) => {
    indexedDB.open("coppice-playground").onsuccess = ({ target }) => {
      const transaction = target.result.transaction("work", "readwrite");
      transaction.objectStore("work").put(new Uint8Array(99), "history");
      transaction.oncomplete = done;
    };
  }));
  await tab.reload();
  await says("damaged");
  assert.match(await source(), /<P>Fell a hazel/);
});

test("full storage is reported, and the page is kept", async (t) => {
  const { tab, bytes, selectWord, says } = await visit(t);
  const devtools = await tab.context().newCDPSession(tab);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: new URL(server.url).origin, quotaSize: 1 });
  await selectWord("p");
  await tab.keyboard.type("Fell");
  await says("Storage is full");
  assert.match((await bytes()).toString(), /<P>Fell a hazel/);
});

test("Tab reaches every control, and a dark phone needs no sideways scrolling", async (t) => {
  const { tab } = await visit(t, { viewport: { width: 360, height: 740 }, colorScheme: "dark" });
  const reached = new Set();
  for (let step = 0; step < 30; step++) {
    await tab.keyboard.press("Tab");
    reached.add(await tab.evaluate(() => document.activeElement.id || document.activeElement.ariaLabel));
  }
  for (const name of ["open", "bold", "Source", "query", "undo", "Pick 4. Paste"]) assert.ok(reached.has(name), name);
  assert.ok(await tab.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  assert.equal(await tab.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(20, 23, 19)");
});

test("typing in a 1 MB page costs kilobytes", async (t) => {
  const { tab, preview, press, selectWord } = await visit(t);
  await press("Try one of 1 MB");
  await selectWord("p");
  await tab.keyboard.type("Coppice");
  await preview.getByText("Coppice a hazel").waitFor();
  assert.ok(Number(await tab.locator("#tree data").last().getAttribute("value")) < 50_000);
});
