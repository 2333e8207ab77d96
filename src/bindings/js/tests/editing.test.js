import assert from "node:assert/strict";
import { test } from "node:test";

import * as c from "coppice-html";
import { Edit, parse } from "coppice-html";

const at = (offset) => ({ start: offset, end: offset });
const rangeOf = (page, text) => {
  const start = page.toSource().indexOf(text);
  return { start, end: start + text.length };
};

test("each edit changes only its own source", () => {
  const link = "<A HREF=/old/x>one</A>";
  const source = `<P CLASS='a b'>${link}`;
  for (const [selector, edit, from, to] of [
    ["a", Edit.setAttribute("title", '"'), "x>", 'x title="&quot;">'],
    ["a", Edit.removeAttribute("href"), " HREF=/old/x", ""],
    ["a", Edit.renameAttribute("href", "src"), "HREF", "src"],
    ["p", Edit.addClass("c").and(Edit.removeClass("a")), "a b", "b c"],
    ["p", Edit.renameClass("a", "z"), "a b", "z b"],
    ["a", Edit.replaceUrl("/old", "/new"), "/old", "/new"],
    ["a", Edit.replaceInAttribute("href", { regex: "o(l)d" }, "$1"), "/old", "/l"],
    ["p", Edit.replaceInText("n", "<"), "one", "o&lt;e"],
    ["a", Edit.slugId(), "x>", 'x id="one">'],
    ["a", Edit.setText("<b>"), "one", "&lt;b&gt;"],
    ["a", Edit.setMarkup("<b>x</b>"), "one", "<b>x</b>"],
    ["a", Edit.insertText("start", "&"), "one", "&amp;one"],
    ["a", Edit.insertMarkup("before", "<BR>"), link, `<BR>${link}`],
    ["a", Edit.replaceWithText("<"), link, "&lt;"],
    ["a", Edit.replaceMarkup("<br>"), link, "<br>"],
    ["a", Edit.wrapMarkup("<b></b>"), link, `<b>${link}</b>`],
    ["a", Edit.rename("u"), link, "<u HREF=/old/x>one</u>"],
    ["a", Edit.unwrap(), link, "one"],
    ["a", Edit.remove().tidy(), link, ""],
  ]) {
    const page = parse(source);
    for (const edited of [page.rewrite(selector, edit), page.rewrite(selector, () => edit), page.edit(page.selectFirst(selector), edit)]) {
      assert.equal(edited.toSource(), source.replace(from, to));
    }
    assert.equal(page.toSource(), source);
  }
});

test("an exception in a handler comes back as itself, and the page stays usable", () => {
  const [page, thrown] = [parse("<br><br>"), new RangeError("mine")];
  const fail = () => {
    throw thrown;
  };
  assert.throws(() => page.rewrite("br", fail), (error) => error === thrown);
  assert.equal(page.rewrite("br", () => Edit.rename("hr")).toSource(), "<hr><hr>");
});

test("offsets are UTF-16, and a lone surrogate does not shift them", () => {
  for (const odd of ["é", "😀", "\ud83d", "\ude00", "\ude00\ud83d", "\r\n"]) {
    const source = `<p>${odd}<b title='${odd}x'>${odd}y</b></i>`;
    const page = parse(source);
    const slice = ({ start, end }) => source.slice(start, end);
    const bold = page.selectFirst("b");
    assert.equal(slice(bold.span), `<b title='${odd}x'>${odd}y</b>`);
    assert.equal(slice(bold.attributeSpans("title").value), `${odd}x`);
    assert.equal(slice(page.diagnostics().at(-1).span), "</i>");
    const y = source.indexOf("y");
    const text = page.textAt(y);
    assert.equal(text.sourceOffset(text.value.length - 1), y);
    assert.equal(text.textOffset(y), text.value.length - 1);
    const typed = page.splice(at(y), odd);
    assert.equal(typed.followOffset(page, y + 1), y + 1 + odd.length);
    assert.equal(typed.toSource().length, source.length + odd.length);
  }
});

test("half of a surrogate pair can be replaced", () => {
  assert.equal(parse("<p>😀").splice({ start: 4, end: 5 }, "\ude01").toSource(), "<p>😁");
});

test("typing parses little, and shares the rest", () => {
  const page = parse(`<!doctype html>${"<p>some words</p>".repeat(500)}`);
  const typed = page.splice(at(20), "!");
  assert.ok(typed.equals(parse(typed.toSource())));
  assert.ok(typed.reparsed.end - typed.reparsed.start < 100);
  assert.ok(typed.select("p")[499].isSharedWith(page.select("p")[499]));
});

test("range edits, and a selection that follows them", () => {
  const page = parse("<P>Cut 😀 in winter</P>");
  const winter = rangeOf(page, "winter");
  const bold = page.wrapRange(winter, "a", { href: '"' });
  assert.equal(bold.toSource(), '<P>Cut 😀 in <a href="&quot;">winter</a></P>');
  assert.deepEqual(bold.followRange(page, winter), rangeOf(bold, "winter"));
  assert.equal(bold.unwrapRange(rangeOf(bold, "winter"), "a").toSource(), page.toSource());
  assert.equal(page.deleteRange(rangeOf(page, " in winter")).toSource(), "<P>Cut 😀</P>");
  assert.equal(page.paste(winter, "<i>May</i>").toSource(), "<P>Cut 😀 in <i>May</i></P>");
  const split = page.splitBlock(winter.start);
  assert.equal(split.toSource(), "<P>Cut 😀 in </P><P>winter</P>");
  assert.equal(split.joinBlocks(rangeOf(split, "winter").start).toSource(), page.toSource());
});

test("a node is followed through a move, and is refused in another version", () => {
  const page = parse("<ul><li>a</li><li>b</li></ul>");
  const [a, b] = page.select("li");
  const moved = page.edit(a, Edit.moveTo("after", b.path));
  assert.deepEqual(moved.follow(a).span, rangeOf(moved, "<li>a</li>"));
  assert.equal(moved.follow(a).previousSibling.closest("ul").children.length, 2);
  assert.throws(() => moved.edit(a, Edit.remove()), c.EditError);
});

test("recipes and templates", () => {
  const recipe = new c.Recipe('\ufeffversion = 1\r\n[[rule]]\r\nselect = "img"\r\nset-attr = { alt = "" }\r\n');
  const { page, counts } = recipe.apply(parse('<img src="<?= $a["b"] ?>">', { syntax: "php" }));
  assert.equal(page.toSource(), '<img src="<?= $a["b"] ?>" alt="">');
  assert.deepEqual(counts, [{ matched: 1, changed: 1 }]);
});

test("sanitizing and Markdown", () => {
  const page = parse('<p onclick=f()>a <a href="/b">b</a><script>f()</script>');
  assert.equal(page.sanitize({ elements: ["p"] }).toHtml(), "<p>a b</p>");
  assert.ok(new c.Sanitizer("comments").run(page).equals(page.sanitize(c.presetPolicy("comments"))));
  assert.equal(c.policyWarnings({ elements: ["script"] }).length, 1);
  assert.equal(page.toMarkdown({ base: "https://example.org/" }), "a [b](https://example.org/b)\n");
});

test("a file is decoded as it was saved", () => {
  for (const bytes of [Buffer.from("\ufeff<p>é"), Buffer.from("\ufeff<p>é", "utf16le")]) assert.equal(c.decode(bytes).text, "<p>é");
  assert.equal(c.decode(Buffer.from("<meta charset=latin1>\x80", "latin1")).text.at(-1), "€");
  assert.throws(() => c.decode(Buffer.from("<p>\xe9", "latin1")), c.EncodingError);
  assert.match(parse(Buffer.from("<p>caf\xe9", "latin1")).encodingDoubt, /windows-1252/);
});

test("each bad request is an error of its own class", () => {
  const page = parse("<p>😀<b>a</b>");
  for (const [type, call, fields = {}] of [
    [c.SelectorError, () => page.select("😀 >> a"), { position: 4 }],
    [c.RecipeError, () => new c.Recipe("version = 1\nx = 1"), { line: 2 }],
    [c.SourceError, () => page.rewrite("b", Edit.rename("div")).toSource()],
    [c.OffsetError, () => page.splice(at(99), "")],
    [c.OffsetError, () => page.splice({ start: 2, end: 1 }, "")],
    [c.OffsetError, () => page.splitBlock(4)],
    [c.OffsetError, () => page.nodeAt(-1)],
    [c.EditError, () => page.edit([9], Edit.remove())],
    [c.OptionError, () => parse("", { syntax: "cobol" })],
    [c.OptionError, () => parse("", { parser: "lenient" })],
    [c.OptionError, () => page.sanitize({ tags: [] })],
    [c.OptionError, () => page.toMarkdown({ base: "example.org" })],
    [c.LimitError, () => parse("<div>".repeat(20_000))],
    [c.HistoryError, () => c.History.load(new Uint8Array(9))],
    [TypeError, () => parse(1)],
    [TypeError, () => page.splice(at(0.5), "")],
    [TypeError, () => page.rewrite("b", () => "<i>")],
  ]) {
    assert.throws(call, { name: type.name, ...fields }, String(call));
    assert.throws(call, type);
  }
});

test("the deepest page needs no deep stack", () => {
  const page = parse(`${"<div>".repeat(9000)}x`);
  const typed = page.splice(at(45_001), "y");
  assert.equal(c.diff(page, typed).length, 1);
  assert.equal(typed.sanitize().toMarkdown(), "xy\n");
  assert.ok(c.History.load(new c.History(typed).save()).current.equals(typed));
});
