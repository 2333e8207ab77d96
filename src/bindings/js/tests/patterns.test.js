import assert from "node:assert/strict";
import { test } from "node:test";

import { EditError, PatternError, Recipe, parse } from "coppice-html";

test("a pattern finds and replaces", () => {
  const page = parse("<p>𝕏<B title='a &amp; b'>Oak</B>");
  const [found] = page.findPattern('<b title="$TITLE">$_</b>');
  assert.deepEqual([found.captures, found.span], [{ TITLE: "a & b" }, { start: 5, end: 33 }]);
  assert.deepEqual([found.source, found.nodes[0].toSource()], Array(2).fill("<B title='a &amp; b'>Oak</B>"));
  const edited = page.replacePattern("<b $...REST>$TEXT</b>", "<em $...REST>$TEXT</em>");
  assert.equal(edited.toSource(), "<p>𝕏<em title='a &amp; b'>Oak</em>");
  assert.throws(() => page.replacePattern("<b>$TEXT</b>", "$TEXT"), EditError);
  assert.throws(
    () => page.findPattern("<p>é<b>x</p>"),
    (error) => error instanceof PatternError && error.position === 4,
  );
});

test("a recipe includes, reports and tests", () => {
  const rules = "version = 2\n[[rule]]\nname = 'alt'\nselect = 'img'\nmessage = 'No'\n[[example]]\nbefore = '<p>'";
  const recipe = new Recipe("version = 2\ninclude = 'a.toml'", { includes: { "a.toml": rules } });
  const [{ rule, severity, message, line, column, fix }] = recipe.check(parse("\n <img>"));
  assert.deepEqual([rule, severity, message, line, column, fix], ["alt", "error", "No", 2, 2, null]);
  assert.deepEqual(recipe.test(), [{ name: "a.toml: line 6", failure: null }]);
});

test("a recipe lists what it left in code", () => {
  const recipe = new Recipe("version = 2\n[[rule]]\nselect = 'p'\nrename-class = { old = 'new' }");
  const page = parse("<p class=old>{{ f('old') }}</p>", { syntax: "jinja" });
  const left = recipe.leftovers(page, recipe.apply(page).page);
  assert.deepEqual(left, [{ kind: "class", name: "old", line: 1, column: 20 }]);
});
