import assert from "node:assert/strict";
import { test } from "node:test";

import * as c from "coppice-html";

test("reconcile carries an edit, or throws its conflict", () => {
  const pages = (...sources) => sources.map((source) => c.parse(source));
  assert.equal(c.reconcile(...pages("<P>😀 <B>a</B>", "<p>😀 <strong>a</strong></p>", "<p>😀 a</p>")).toSource(), "<P>😀 a");
  const twins = pages("<p id=a>x</p><p id=b>x</p>", "<p>x</p><p>x</p>", "<p>x</p>");
  assert.throws(() => c.reconcile(...twins), (error) => error.conflicts[0].kind === "unplaced");
  assert.equal(c.reconcile(...twins, () => "theirs").toSource(), "<p id=a>x</p>");
});

test("suggestions are taken one by one", () => {
  const found = c.suggestions(c.parse("<p>😀 Cut it now"), c.parse("<p>😀 Prune it <b>now</b>"));
  const word = { oldSpan: { start: 6, end: 9 }, newSpan: { start: 6, end: 11 }, edits: [{ start: 6, end: 9, text: "Prune" }] };
  assert.deepEqual(found.list[0], { id: 0, description: '"Cut" -> "Prune"', ...word });
  assert.equal(found.apply([1]).toSource(), "<p>😀 Cut it <b>now</b>");
  assert.equal(found.applyTo(c.parse("<hr><p>😀 Cut it now"), new Set([0])).toSource(), "<hr><p>😀 Prune it now");
  assert.match(found.redline().fragment, /data-suggestion="1"/);
  assert.throws(() => found.apply([2]), c.OptionError);
  assert.throws(() => found.apply(0), TypeError);
});

test("a toggle gives the selection after it", () => {
  const page = c.parse("<p>😀 <b>a</b> <strong>b</strong>");
  const range = { start: 9, end: 24 };
  assert.deepEqual([page.hasMark(range, "b"), page.selection], [true, null]);
  const plain = page.toggleMark(range, "strong");
  assert.deepEqual([plain.toSource(), plain.selection], ["<p>😀 a b", { start: 6, end: 9 }]);
});

test("a diagnostic has a sentence, and a partial needs no doctype", () => {
  assert.deepEqual(c.parse("<p>a</span>").diagnostics().map((it) => it.sentence), ["</span> closes nothing"]);
});
