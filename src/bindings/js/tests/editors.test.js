// The package against real editors and a real DOM.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { load } from "cheerio";
import * as c from "coppice-html";
import { JSDOM } from "jsdom";

const { window } = new JSDOM("", { pretendToBeVisual: true });
for (const name of ["window", "document", "Node", "getComputedStyle", "requestAnimationFrame"]) globalThis[name] = window[name];
globalThis.navigator ??= window.navigator;
const { Editor } = await import("@tiptap/core");
const { default: StarterKit } = await import("@tiptap/starter-kit");

const PAGE = `<!DOCTYPE html>
<HTML>
<HEAD><TITLE>Coppicing</TITLE></HEAD>
<BODY>
<DIV class=post>
  <H1 id=top>Coppicing</H1>
  <!-- intro -->
  <P class=lead>Cut <B>hazel</B> in
     winter &mdash; see <A HREF='/when'>when</A>.</P>
  <P class=old>Nobody needs this.</P>
  <IFRAME src=film></IFRAME>
  <UL>
    <LI>Billhook
    <LI>Saw
  </UL>
</DIV>
</BODY>
</HTML>
`;

const carried = (loaded, saved) => c.reconcile(c.parse(PAGE), c.parse(loaded), c.parse(saved)).toSource();
const replaced = (...pairs) => pairs.reduce((text, [from, to]) => text.replace(from, to), PAGE);

test("one save from Tiptap holds many edits of a whole page", () => {
  const editor = new Editor({ extensions: [StarterKit], content: PAGE });
  const loaded = editor.getHTML();
  const at = (word) => {
    let from;
    editor.state.doc.descendants((node, start) => void (node.text?.includes(word) && (from = start + node.text.indexOf(word))));
    return { from, to: from + word.length };
  };
  editor.chain().setTextSelection(at("hazel")).unsetBold().run();
  editor.chain().setTextSelection(at("winter")).insertContent("spring").run();
  editor.chain().setTextSelection(at("when")).setLink({ href: "/dates" }).run();
  editor.chain().setNodeSelection(at("Nobody").from - 1).deleteSelection().run();
  editor.chain().setTextSelection(at("Billhook").to).splitListItem("listItem").insertContent("Axe").run();
  editor.chain().setTextSelection(at("Coppicing")).setHeading({ level: 2 }).run();
  const expected = replaced(
    ["<B>hazel</B>", "hazel"],
    ["winter", "spring"],
    ["/when", "/dates"],
    ["\n  <P class=old>Nobody needs this.</P>", ""],
    ["Billhook", "Billhook\n    <li>Axe</li>"],
    ["<H1 id=top>Coppicing</H1>", "<h2 id=top>Coppicing</h2>"],
  );
  assert.equal(carried(loaded, editor.getHTML()), expected);
  editor.destroy();
});

test("cheerio's changes are carried", () => {
  const $ = load(PAGE);
  const loaded = $.html();
  $("a").attr("rel", "next");
  $("title").text("Hazel");
  $("iframe").attr("src", "clip");
  $(".lead").removeClass("lead").addClass("first");
  const expected = replaced(["'/when'", `'/when' rel="next"`], [">Coppicing<", ">Hazel<"], ["film", "clip"], ["lead", "first"]);
  assert.equal(carried(loaded, $.html()), expected);
});

test("the guide's examples run", async () => {
  const guide = readFileSync(new URL("../../../../docs/guides/any-editor.md", import.meta.url), "utf8");
  const code = Array.from(guide.matchAll(/```js\n(.*?)```/gs), (match) => match[1]).join("");
  const checked = `import assert from "node:assert/strict";\n${code.replace(/^(.*); +\/\/ → (.*)$/gm, "assert.deepEqual($1, $2);")}`;
  assert.match(checked, /deepEqual/);
  const resolved = checked.replace(/from "(.*)"/g, (_, name) => `from "${import.meta.resolve(name)}"`);
  await import(`data:text/javascript,${encodeURIComponent(resolved)}`);
});

test("each place in a sanitized preview maps to the source and back", () => {
  const source = "<P onclick=x>😀 &amp;\r\nb<script>s</script><B>c</B><br></P><p>d <font>e</font> f</p><p></p>";
  const safe = new c.Sanitizer().run(c.parse(source));
  const root = window.document.createElement("div");
  c.applySteps(root, c.domSteps(null, safe));
  const [first, second, third] = root.children;
  for (const [node, offset, before] of [
    [first.firstChild, 2, " &amp;"],
    [first.firstChild, 5, "b<script>"],
    [first.querySelector("b").firstChild, 1, "</B>"],
    [first, 3, "</P>"],
    [second.firstChild, 2, "e</font>"],
    [second.firstChild, 5, "</p><p></p>"],
    [third, 0, "</p>"],
    [root, 1, "<p>d"],
  ]) {
    const found = c.sourceOffsetOf(safe, root, { node, offset });
    assert.equal(found, source.lastIndexOf(before));
    const back = c.domPositionAt(safe, root, found);
    assert.ok(back.node === node && back.offset === offset, before);
  }
  assert.equal(c.sourceOffsetOf(safe, root, { node: window.document.body, offset: 0 }), null);
});
