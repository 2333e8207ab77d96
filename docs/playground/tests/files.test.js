// Opening and downloading, and what is stored in the browser.

import assert from "node:assert/strict";
import { test } from "node:test";

import { openTab, server, visit } from "./visit.js";

const latin1 = (text) => Buffer.from(text, "latin1");

/** Calls the store of the playground's database, as in `inStore(tab, "get", "page")`. */
const inStore = (tab, ...call) => tab.evaluate(([method, ...args]) => new Promise((done) => {
  indexedDB.open("coppice-playground").onsuccess = ({ target }) => {
    const transaction = target.result.transaction("work", "readwrite");
    const request = transaction.objectStore("work")[method](...args);
    transaction.oncomplete = () => (target.result.close(), done(request.result));
  };
}), call);

test("a file comes back with only its changes, and can fetch and run nothing", async (t) => {
  const { tab, preview, open, press, bytes, download, line, selectWord, enter } = await visit(t);
  const active = '<img src="http://127.0.0.1:9/a" onerror="parent.ran=1"><script>parent.ran=1</script>';
  const file = (heading, middle) => `\ufeff<form><P>😀\r\n${active}\r\none\n${middle}three\rfour\r\n<H3>${heading}</H3></form>\r\n`;
  await open("my page.html", file("café", "two\n"));
  await selectWord("h3");
  await enter("a\nb");
  await preview.getByText("a b").waitFor();
  await line(/^two$/).click({ clickCount: 3 });
  await enter("2\n");
  assert.equal((await bytes()).toString(), file("a\r\nb", "2\n"));
  assert.equal((await download()).suggestedFilename(), "my page.html");
  await press("Edit visually");
  await tab.locator("#visual h3").waitFor();
  assert.equal(await tab.evaluate(() => window.ran), undefined);
});

test("a file keeps its encoding, even after a reload", async (t) => {
  const { open, bytes, selectWord, enter, saved, reload } = await visit(t);
  const files = {
    "western.html": [(word) => `<meta charset=windows-1252><p>${word} caf\xe9`, "\xe9&#128512;"],
    "japanese.html": [(word) => `<meta charset=shift_jis><p>${word} \x93\xfa\x96\x7b`, "&#233;&#128512;"],
    "undeclared.html": [(word) => `<p>${word} tea`, "&#233;&#128512;"],
  };
  for (const [name, [file, written]] of Object.entries(files)) {
    await open(name, latin1(file("Old")));
    await selectWord("p");
    await enter("é😀");
    await saved();
    await reload();
    assert.equal((await bytes()).toString("latin1"), file(written));
  }
});

test("the user chooses an encoding that is missing or wrong", async (t) => {
  const { tab, preview, choose, open, press, bytes } = await visit(t);
  const word = "<p>\xeb\xe5\xf1";
  const readAs = async (encoding, text) => {
    await tab.getByLabel("Read the file as").selectOption(encoding);
    assert.equal(await tab.locator("#encoding-sample").textContent(), text);
    await press("Open it so");
    await preview.getByText(text).waitFor();
  };
  await choose("missing.html", latin1(word));
  await readAs("windows-1251", "лес");
  assert.deepEqual(await bytes(), latin1(word));
  await open("wrong.html", latin1(`<meta charset=latin1>${word}`));
  await press("Encoding…");
  await readAs("windows-1251", "лес");

  await choose("broken.html", latin1(`<meta charset=utf-8>${word}`));
  await press("Open it so");
  await preview.getByText("\ufffd").click();
  await tab.keyboard.type("!");
  await press("Download");
  assert.match((await bytes("Download as UTF-8")).toString(), /^\ufeff<meta.*!/);
});

test("a reload keeps the whole history and the caret, and starting over forgets it", async (t) => {
  const { press, source, selectWord, enter, saved, rows, reload, resumeIn, at } = await visit(t);
  await selectWord("p");
  await enter("Fell");
  await saved();
  await reload();
  assert.deepEqual(await rows(), ["0. Start", "1. Bold", "2. Recipe", "3. Typing", "4. Paste", "5. Typing"]);
  await resumeIn("Fell");
  await enter("!");
  assert.match(await source(), /<P>Fell! a hazel/);
  await press("Start over…");
  await press(/^Start over$/);
  await at("4. Paste");
  await saved();
  await reload();
  assert.equal((await rows()).length, 5);
});

test("typing is saved with no pause in it", async (t) => {
  const { tab, selectWord } = await visit(t);
  await selectWord("p");
  await tab.evaluate(() => setInterval(() => document.execCommand("insertText", false, "z"), 100));
  for (let tries = 0; !(await inStore(tab, "get", "page"))?.source.includes("zzzz"); tries++) assert.ok(tries < 5000);
});

test("two tabs have one history, and lose nothing when both type at once", async (t) => {
  const first = await visit(t);
  const second = await openTab(first.tab.context());
  await second.selectWord("p");
  await second.enter("Fell");
  await first.line("<P>Fell").waitFor();
  await second.tab.keyboard.press("Control+z");
  await second.saved();
  await second.reload();
  await first.at("4. Paste");
  await second.press("Redo");
  await first.line("<P>Fell").waitFor();

  // While this transaction is open, neither tab can store what it has typed.
  await first.tab.evaluate(() => new Promise((held) => {
    indexedDB.open("coppice-playground").onsuccess = ({ target }) => {
      const store = target.result.transaction("work", "readwrite").objectStore("work");
      const hold = () => (held(), window.isReleased || (store.get("none").onsuccess = hold));
      hold();
    };
  }));
  for (const [{ selectWord, enter }, word] of [[first, "Ours"], [second, "Theirs"]]) await selectWord("h2").then(() => enter(word));
  await first.tab.evaluate(() => (window.isReleased = true));
  for (const { tab } of [first, second]) await tab.locator("#tree li", { hasText: "7. Typing" }).waitFor();
  await first.saved();
  await first.reload();
  const words = [];
  for (const name of ["6. Typing", "7. Typing"]) await first.press(name).then(async () => words.push((await first.source()).match(/<h2>(\w+)/)[1]));
  assert.deepEqual(words.sort(), ["Ours", "Theirs"]);
});

test("damaged storage is reported, keeps the page, and leaves the toolbar working", async (t) => {
  const { tab, press, source, selectWord, enter, saved, says, reload } = await visit(t);
  await selectWord("p");
  await enter("Fell");
  await saved();
  for (const [page, word] of [[null, "Fell"], [{ source: "<P>Hew a hazel", selection: { start: -1, end: 1e9 } }, "Hew"], [7, "Cut"]]) {
    await inStore(tab, "put", new Uint8Array(99), "history");
    if (page) await inStore(tab, "put", page, "page");
    await reload();
    await says("damaged");
    await selectWord("p");
    await press(/^Bold$/);
    assert.match(await source(), new RegExp(`<P><strong>${word}</strong> a hazel`));
    await saved();
  }
});

test("full storage is reported until it has room, and leaving asks first", async (t) => {
  const { tab, bytes, selectWord, enter, says, saved } = await visit(t);
  const devtools = await tab.context().newCDPSession(tab);
  const limit = (quotaSize) => devtools.send("Storage.overrideQuotaForOrigin", { origin: new URL(server.url).origin, quotaSize });
  await limit(1);
  await selectWord("p");
  await enter("Fell");
  await says("Storage is full");
  const [dialog] = await Promise.all([tab.waitForEvent("dialog"), tab.close({ runBeforeUnload: true })]);
  assert.equal(dialog.type(), "beforeunload");
  await dialog.dismiss();
  assert.match((await bytes()).toString(), /<P>Fell a hazel/);

  await limit(1e9);
  await selectWord("p");
  await enter("Hew");
  await saved();
  await tab.locator("#warning").waitFor({ state: "hidden" });
});

test("each tab keeps its caret, and what both type at once is joined", async (t) => {
  const first = await visit(t);
  await first.open("two.html", "<p>one</p>\n<h2>two</h2>");
  await first.saved();
  const second = await openTab(first.tab.context());
  await second.selectWord("h2");
  await first.selectWord("p");
  await first.enter("first");
  await second.line("first").waitFor();
  await second.enter("second");
  await first.line("<h2>second</h2>").waitFor();

  await first.saved();
  await second.saved();
  await Promise.all([first.enter("A"), second.enter("B")]);
  for (const { line } of [first, second]) for (const text of ["<p>firstA</p>", "<h2>secondB</h2>"]) await line(text).waitFor();
});

test("taking back the opening of a file goes on with the one before", async (t) => {
  const { open, pick, press, at, download } = await visit(t);
  await open("a.html", "<p>ash</p>");
  await open("b.html", "<p>birch</p>");
  await pick(6);
  await press("Take back");
  await at("Take back");
  assert.equal((await download()).suggestedFilename(), "a.html");
});
