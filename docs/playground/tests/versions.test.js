// The version tree: carets, redlines, merges and taking back.

import assert from "node:assert/strict";
import { test } from "node:test";

import { visit } from "./visit.js";

test("each version has its caret", async (t) => {
  const { tab, press, line, source, enter, resumeIn } = await visit(t);
  await line("Pea sticks").click();
  await enter(" and");
  await tab.keyboard.press("Control+z");
  await tab.keyboard.press("Control+Shift+z");
  await enter(" more");
  assert.match(await source(), /Pea sticks and more\n/);
  await press("3. Typing");
  await resumeIn("winter");
  await enter("s");
  assert.match(await source(), /late winters,/);
});

test("the arrow keys move in the tree", async (t) => {
  const { tab, press, at } = await visit(t);
  await press("4. Paste");
  for (const [key, name] of [["ArrowUp", "3. Typing"], ["Home", "0. Start"], ["ArrowDown", "1. Bold"]]) {
    await tab.keyboard.press(key);
    await at(name);
  }
  for (const key of ["ArrowRight", "ArrowDown", "Space"]) await tab.keyboard.press(key);
  assert.ok(await tab.getByLabel("Pick 2.").isChecked());
  await at("1. Bold");
});

test("a redline shows each time, keeps its links still, and closes on Escape", async (t) => {
  const { tab, press, pick } = await visit(t);
  const frame = tab.frameLocator("#redline-dialog iframe:not([inert])");
  await pick(1, 4);
  for (let time = 0; time < 2; time++) {
    await press("Redline");
    await frame.getByRole("link", { name: "deer" }).click();
    await frame.locator("main ins", { hasText: "late" }).waitFor();
    await tab.keyboard.press("Escape");
    await tab.locator("#redline:focus").waitFor();
  }
});

test("each change of a redline is taken or left", async (t) => {
  const { tab, press, pick, at, source } = await visit(t);
  await pick(0, 4);
  await press("Redline");
  await tab.frameLocator("#redline-dialog iframe:not([inert])").locator("main ins", { hasText: "late" }).click();
  await tab.locator("#changes label", { hasText: "strong" }).click();
  await press("Take the ticked ones");
  await at("5. Review");
  assert.match(await source(), /sharing one old root\..*Cut in winter.*<em>seven/s);
});

test("a merge and a take-back have their own names, and the focus goes to them", async (t) => {
  const { tab, press, pick, source, says, rows } = await visit(t);
  await press("0. Start");
  await pick(2, 4);
  await press(/^Merge$/);
  await tab.locator("#tree :focus", { hasText: "5. Merge" }).waitFor();
  await pick(1);
  await press(/^Take back$/);
  await tab.locator("#tree :focus", { hasText: "6. Take back" }).waitFor();
  assert.match(await source(), /sharing one old root\..*<ol>.*late winter/s);
  assert.equal(await tab.locator("#tree path.merged").count(), 1);
  await pick(3, 6);
  await press(/^Merge$/);
  await says("changes nothing");
  assert.equal((await rows()).length, 7);
});

test("a conflict is shown in its place, and takes either side, both or the user's own", async (t) => {
  const { tab, press, pick, at, line, source, enter } = await visit(t);
  for (const item of ["Stack", "Burn"]) {
    await press("4. Paste");
    await line("Wait").click();
    await enter(`\n  <li>${item}`);
  }
  const answers = [
    [() => tab.getByLabel(/^ ?5\. Typing:/).check(), /years\.\n {2}<li>Stack\n<\/ul>/],
    [() => tab.getByLabel("Both:").check(), /years\.\n {2}<li>(Stack|Burn)\n {2}<li>(Stack|Burn)\n<\/ul>/],
    [async () => tab.getByLabel("My own source").fill((await tab.locator("#conflicts code").first().textContent()).replace(/Stack|Burn/, "Sell")), /<li>Sell\n<\/ul>/],
  ];
  for (const [index, [answer, merged]] of answers.entries()) {
    await pick(5, 6);
    await press(/^Merge$/);
    assert.match(await tab.locator("#conflicts pre").textContent(), /seven.*<\/ul>/s);
    await answer();
    await press("Keep these");
    await at(`${7 + index}. Merge`);
    assert.match(await source(), merged);
  }
});
