// The table of cases that every front end runs. `tests/cli/front_ends.rs` describes it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Edit, merge, parse } from "coppice-html";

const cases = JSON.parse(readFileSync(new URL("../../../../tests/front-ends.json", import.meta.url), "utf8"));
const edits = {
  "add-class": Edit.addClass,
  "append-text": (text) => Edit.insertText("end", text),
  remove: Edit.remove,
  "replace-in-text": Edit.replaceInText,
  "replace-url": Edit.replaceUrl,
  "set-attr": Edit.setAttribute,
  "set-text": Edit.setText,
};

for (const it of cases) {
  test(it.case, () => {
    const codec = it.bytes ? "latin1" : "utf8";
    const page = parse(Buffer.from(it.source, codec), { name: it.file, context: it.context });
    const edited = () => Buffer.from(page.rewrite(it.select, () => edits[it.action](...it.arguments)).toBytes());
    if (it.sanitized) assert.equal(page.sanitize().toSource(), it.sanitized);
    else if (it.markdown) assert.equal(page.toMarkdown(), it.markdown);
    else if (it.refused) assert.throws(edited, new RegExp(it.refused));
    else assert.equal(edited().toString(codec), it.edited);
  });
}

test("a sanitized version is typed into and merged like any other", () => {
  const clean = parse("<p>ab</p>").sanitize();
  const type = (page, start, text) => page.splice({ start, end: start }, text);
  assert.equal(clean.toSource(), "<p>ab</p>");
  assert.equal(type(type(clean, 4, "x"), 5, "y").toSource(), "<p>axyb</p>");
  const marked = clean.rewrite("p", () => Edit.addClass("c"));
  assert.equal(merge(clean, marked, type(clean, 4, " x ")).toSource(), '<p class="c">a x b</p>');
});
