// A RegExp means to the package what it means to JavaScript, which is the judge here.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Edit, OptionError, diff, parse } from "coppice-html";

const TEXT = "Cut 12 ash, ٣ élms & 😀 <b> a/b {x} [y] a-b.c ~~ \\ 1st\nnext\u00a0line\ufeff\u0085 $5\tpL";
const page = parse("<p>a</p>").rewrite("p", Edit.setText(TEXT));
const replaced = (regexp, to) => page.rewrite("p", Edit.replaceInText(regexp, to)).selectFirst("p").children[0].value;

test("a RegExp matches what it does in JavaScript", () => {
  const sources = String.raw`\d+ \D+ \w+ \W+ \s \S+ \bl \Bs .+ ^\w \w$ CUT \<b\> a\/b {x} \[y] [[\]] [a&&b] [~~] [\w-.]+ [--/]
    [^\d\s]+ [^]+ t[] [\b] \ud83d\ude00 \u00e9 \x41 \cJ \t \\ \$\d s{1,2}? (?:a|e)(?<rest>s) \pL [a-c-e] 😀`.split(/\s+/);
  const plain = sources.flatMap((source) => ["g", "gims"].map((flags) => new RegExp(source, flags)));
  for (const regexp of [...plain, /\p{L}+/gu, /[\u{1F600}\P{L}]/gu]) assert.equal(replaced(regexp, "«$&»"), TEXT.replace(regexp, "«$&»"), String(regexp));
});

test("its replacement is read as JavaScript reads it", () => {
  const regexp = /(?<count>\d+) (ash)/g;
  for (const to of ["$2es", "$<count>", "$10", "$01", "$$1", "$", "$x ${count}", "$0"]) assert.equal(replaced(regexp, to), TEXT.replace(regexp, to), to);
});

test("attributes and the options of a diff take one too", () => {
  assert.equal(parse("<a href=HTTP://a>").rewrite("a", Edit.replaceInAttribute("href", /^http:/i, "https:")).toSource(), "<a href=https://a>");
  const [before, after] = [parse("<p>Built at 10:15"), parse("<p>Built at 11:20")];
  assert.deepEqual([/\d+:\d+/, /\d+:/].map((it) => diff(before, after, { ignorePatterns: [it] }).length), [0, 1]);
});

test("what the module cannot match is refused", () => {
  for (const regexp of [/a(?=b)/, /(?<!a)b/, /(a)\1/, /(?<a>.)\k<a>/, /a/y]) assert.throws(() => replaced(regexp, ""), OptionError);
  for (const to of ["$`", "$2"]) assert.throws(() => replaced(/(a)/, to), OptionError);
});
