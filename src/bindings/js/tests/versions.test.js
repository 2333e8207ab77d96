import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import * as c from "coppice-html";

const base = c.parse("<H1>😀</H1>\n<P>Cut it in winter</P>");
const titled = base.rewrite("h1", c.Edit.setAttribute("id", "top"));
const [spring, autumn] = ["spring", "autumn"].map((it) => base.rewrite("p", c.Edit.replaceInText("winter", it)));

test("a difference for programs, people, a buffer and a DOM", () => {
  const [change] = c.diff(base, titled);
  assert.deepEqual([change.kind, change.old, change.new], ["attribute", null, { name: "id", value: "top" }]);
  assert.deepEqual(c.diff(base, titled, { ignoreAttributes: ["id"] }), []);
  const [{ oldSpan, kind }] = c.review(base, spring);
  assert.deepEqual([kind, base.toSource().slice(oldSpan.start, oldSpan.end)], ["words", "winter"]);
  assert.equal(c.parse(c.redline(base, spring).fragment).selectFirst("ins").toText(), "spring");
  const patch = (text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end);
  assert.equal(c.textEdits(titled, autumn).reduceRight(patch, titled.toSource()), autumn.toSource());
  assert.deepEqual(c.domSteps(base, spring), [{ op: "set-text", path: [0, 1, 2, 0], text: "Cut it in spring" }]);
});

test("a merge keeps the spelling, and its conflicts are data", () => {
  assert.equal(c.merge(base, titled, spring).toSource(), '<H1 id="top">😀</H1>\n<P>Cut it in spring</P>');
  const start = base.toSource().indexOf("winter");
  const range = { start, end: start + 6 };
  const texts = { base: "winter", ours: "spring", theirs: "autumn", both: "spring autumn" };
  const around = { before: base.toSource().slice(0, start), after: "</P>" };
  const conflicts = [{ kind: "rival", ...texts, ...around, baseRange: range, oursRange: range, theirsRange: range }];
  assert.match(c.merge(base, spring, autumn, () => "both").toSource(), /in spring autumn</);
  assert.throws(() => c.merge(base, spring, autumn), { name: "ConflictError", conflicts });
  assert.ok(c.merge(base, spring, autumn, () => "theirs").equals(autumn));
  assert.match(c.merge(base, spring, autumn, () => ({ source: "May" })).toSource(), /in May</);
});

test("a history branches, merges, takes back, and is saved whole", () => {
  const history = new c.History(base);
  const first = history.commit(spring, "Spring");
  history.setData(first, Uint8Array.of(7));
  assert.ok(history.undo().equals(base));
  assert.equal(history.undo(), null);
  const second = history.commit(titled);
  const both = history.merge(first);
  history.revert(second);
  assert.equal(history.current.toSource(), spring.toSource());

  const loaded = c.History.load(history.save());
  assert.deepEqual(loaded.ids.map((id) => loaded.step(id)), history.ids.map((id) => history.step(id)));
  assert.deepEqual([loaded.step(both).secondParent, loaded.data(first)], [first, Uint8Array.of(7)]);
  assert.equal(loaded.get(second).followOffset(loaded.get(first), 15), 24);
  assert.throws(() => loaded.jump(99), c.HistoryError);
});

/** Commits `text` in place of a range of the current version. */
const type = (history, start, end, text) => history.commit(history.current.splice({ start, end }, text), "Typing");

test("a save appends only the new steps, and a cut loses only the last", () => {
  const history = new c.History(c.parse("<p>a"));
  const first = history.nextWrite();
  const id = type(history, 4, 4, "k");
  const next = history.nextWrite();
  assert.deepEqual([first.append, next.append, history.nextWrite().bytes.length], [false, true, 0]);
  assert.ok(next.bytes.length < 60 && history.savedCost(id) < 20);

  const file = Buffer.concat([first.bytes, next.bytes]);
  const [whole, cut] = [file, file.subarray(0, -1)].map((bytes) => c.History.load(bytes));
  assert.deepEqual([whole.currentId, whole.lostBytes, cut.currentId, cut.lostBytes], [id, 0, 0, next.bytes.length - 1]);
  history.forgetSave();
  assert.equal(history.nextWrite().append, false);
});

test("two copies exchange steps, and know who wrote what", () => {
  const saved = new c.History(c.parse("<p>😀</p><p></p>")).save();
  const [here, there] = [c.History.load(saved), c.History.load(saved)];
  const ids = [type(here, 5, 5, "a"), type(there, 12, 12, "b")];
  const steps = there.stepsMissingFrom(here.summary());
  assert.deepEqual([here.receive(steps), here.receive(steps), here.heads.length], [[ids[1]], [], 2]);

  const both = here.merge(ids[1]);
  assert.deepEqual([here.step(both).label, here.merge(ids[1])], ["Merge", both]);
  assert.deepEqual(here.blame().filter(({ step }) => step > 0), [
    { start: 5, end: 6, step: ids[0] },
    { start: 13, end: 14, step: ids[1] },
  ]);
  assert.deepEqual([here.edits(both), here.edits(0)], [[{ start: 13, end: 13, text: "b" }], null]);
  assert.throws(() => here.receive(saved), c.HistoryError);
});

test("the manual's example follows a Yjs text", () => {
  const guide = readFileSync(new URL("../../../../docs/guides/javascript.md", import.meta.url), "utf8");
  const code = guide.match(/```javascript\n(import [^`]*"yjs".*?)```/s)[1];
  const script = `import assert from "node:assert/strict";\n${code.replace(/^(.*); +\/\/ → (.*)$/gm, "assert.deepEqual($1, $2);")}`;
  assert.match(script, /assert\.deepEqual/);
  execFileSync(process.execPath, ["--input-type=module", "--eval", script], { cwd: new URL("..", import.meta.url) });
});

test("a run of typing is one step", () => {
  const history = new c.History(c.parse(""));
  for (const key of "abc") history.commitMerging(history.current.splice({ start: 0, end: 0 }, key), "Typing");
  assert.deepEqual([history.ids.length, history.current.toSource()], [2, "cba"]);
});

test("the frozen history files open", () => {
  for (const version of [1, 2, 3]) {
    const history = c.History.load(readFileSync(new URL(`../../../../tests/formats/history-${version}.bin`, import.meta.url)));
    assert.ok(history.ids.length > 1);
  }
});

test("a version can be freed at once, and takes nothing from the others", () => {
  const page = c.parse("<p>a");
  const [node, history] = [page.selectFirst("p"), new c.History(page)];
  page.free();
  page.free();
  assert.throws(() => page.toSource(), c.StateError);
  assert.throws(() => node.name, c.StateError);
  assert.equal(history.current.toSource(), "<p>a");
});

test("dropped versions are freed without help", () => {
  const script = `
    import { parse } from "coppice-html";
    import { initSync } from "./dist/native/coppice.js";
    const sizes = [];
    for (let round = 0; round < 40; round++) {
      parse("<p>word".repeat(20000)).selectFirst("p");
      gc();
      await new Promise((next) => setTimeout(next));
      sizes.push(initSync().memory.buffer.byteLength);
    }
    console.log(sizes[39] / sizes[3]);`;
  const cwd = new URL("..", import.meta.url);
  assert.ok(Number(execFileSync(process.execPath, ["--expose-gc", "--input-type=module", "--eval", script], { cwd })) < 1.5);
});
