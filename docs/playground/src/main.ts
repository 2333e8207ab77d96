// Starts the playground, and connects its panes, buttons and keys.

import { init } from "coppice-html";

import { Autosave } from "./autosave.js";
import { link, linkVisually, toggleBold, toggleHeading } from "./commands.js";
import { settling } from "./conflicts.js";
import { ask, counted, find, messageOf, say } from "./dom.js";
import { Editor } from "./editor.js";
import { chooseEncoding, download, openFile } from "./files.js";
import { fileOf, noteOf } from "./notes.js";
import { Preview } from "./preview.js";
import { QueryBox } from "./query.js";
import { review } from "./redline.js";
import { PATTERN, RECIPE, REPLACEMENT, longPage, sampleHistory } from "./sample.js";
import { commandOf } from "./shortcuts.js";
import { Storage, type Stored } from "./storage.js";
import { editBetween } from "./text.js";
import { UndoTree, formatBytes } from "./undo-tree.js";
import { VisualPane } from "./visual-pane.js";

await init("coppice.wasm");
const storage = new Storage();
const stored = await storage.load().catch((error: unknown): Stored => ({ history: null, damage: `Storage cannot be read (${messageOf(error)}).` }));

const preview = await Preview.open(find("#preview-page"), (span) => {
  if (!editor.isFresh) return;
  say("");
  editor.history.endRun();
  editor.source.select(span);
  editor.source.focus();
  showCaret();
});
const editor = new Editor(stored.history ?? sampleHistory(), { changed: () => autosave.changed(), refresh, moved: showCaret });
const autosave = new Autosave(storage, editor);
const query = new QueryBox(editor, preview);
const tree = new UndoTree(find("#tree"), { jump: (id) => attempt(() => editor.jump(id)), picked: enableButtons });
const visual = new VisualPane(find("#visual"), editor);
const file = find<HTMLInputElement>("#file");
/** Whether the commands on a selection act in the visual pane, since the user was last there. */
let isInVisual = false;
for (const id of ["#visual", "#editor"]) find(id).addEventListener("focusin", () => (isInVisual = id === "#visual"));

function showCaret(): void {
  preview.showCaret(editor.source.selection.start);
}

function refresh(): void {
  tree.draw(editor.history);
  enableButtons();
  const size = counted(editor.source.text.length, "character");
  find("#total").textContent = `The page has ${size}. Beside each step is what it costs to save: ${formatBytes(tree.totalCost)} in all.`;
  preview.show(editor.page);
  showCaret();
  query.show();
  if (!find("#visual").hidden) visual.show();
}

function enableButtons(): void {
  const [{ history }, { picked }] = [editor, tree];
  const [only] = picked.length === 1 ? picked : [];
  find("#undo").disabled = !history.canUndo;
  find("#redo").disabled = !history.canRedo;
  find("#redline").disabled = find("#merge").disabled = picked.length !== 2;
  find("#revert").disabled = only === undefined || history.step(only).parent === null;
}

function showVisual(isVisual: boolean): void {
  for (const [id, isShown] of [["#visual", isVisual], ["#preview-page", !isVisual]] as const) find(id).hidden = !isShown;
  find("#show-visual").ariaPressed = String(isVisual);
  find("#show-preview").ariaPressed = String(!isVisual);
  find("#hint").textContent = isVisual ? "Tiptap: change a word." : "Click to find the source.";
  if (isVisual) visual.show();
  else isInVisual = false;
}

/** Adds a step that was made from the ticked versions. Their buttons then go dim, so the focus moves on. */
function addStep(...step: Parameters<Editor["addStep"]>): void {
  editor.addStep(...step);
  tree.untick();
  tree.focus();
}

/** The commands, by the ids of their buttons. */
const actions: Record<string, () => unknown> = {
  undo: () => editor.undo(),
  redo: () => editor.redo(),
  bold: () => (isInVisual ? visual.toggleBold() : toggleBold(editor)),
  link: () => (isInVisual ? linkVisually(visual) : link(editor)),
  heading: () => (isInVisual ? visual.toggleHeading() : toggleHeading(editor)),
  search: () => editor.source.search(),
  problems: () => editor.source.listDiagnostics(),
  previous: () => query.step(-1),
  next: () => query.step(1),
  apply: () => query.apply(),
  "try-recipe": () => query.tryExample(RECIPE),
  "try-pattern": () => query.tryExample(PATTERN, REPLACEMENT),
  restore: () => query.restore(),
  "show-preview": () => showVisual(false),
  "show-visual": () => showVisual(true),
  lengthen: () => editor.commit("A 1 MB page", longPage()),
  open: () => file.click(),
  encoding: () => chooseEncoding(editor),
  download: () => download(editor),

  async redline() {
    const [{ history }, [before, after]] = [editor, tree.picked as [number, number]];
    const newer = history.get(after);
    const source = await review(history.get(before), newer, `From ${tree.nameOf(before)} to ${tree.nameOf(after)}`);
    if (source === null) return;
    const [edit, left] = [editBetween(newer.toSource(), source), history.currentId];
    addStep(after, () => history.commit(history.current.splice(edit, edit.text), "Review"));
    if (left !== after) say(`This version follows ${tree.nameOf(after)}. Merge it with ${tree.nameOf(left)} to have that one's edits too.`);
  },

  async merge() {
    const [{ history }, { picked }] = [editor, tree];
    const [theirs, ours] = (picked[0] === history.currentId ? picked.reverse() : picked) as [number, number];
    await settling({ ours: tree.nameOf(ours), theirs: tree.nameOf(theirs) }, (choose) => addStep(ours, () => history.merge(theirs, choose)));
  },

  async revert() {
    const [{ history }, [id]] = [editor, tree.picked as [number]];
    const sides = { ours: "Now", theirs: `Before ${tree.nameOf(id)}` };
    // To take back the opening of a file is to go on with the one before it.
    const earlierFile = noteOf(history, id)?.file && fileOf(history, history.step(id).parent);
    await settling(sides, (choose) => addStep(history.currentId, () => history.revert(id, choose), earlierFile));
  },

  async reset() {
    if (!(await ask("#reset-dialog"))) return;
    editor.adopt(sampleHistory());
    tree.untick();
    autosave.changed();
  },
};

async function attempt(action: (() => unknown) | undefined): Promise<void> {
  say("");
  try {
    await action?.();
  } catch (error) {
    say(messageOf(error));
  }
}

const ON_SELECTION = new Set(["bold", "link", "heading"]);
for (const id of Object.keys(actions)) {
  find(`#${id}`).onclick = () => attempt(actions[id]).then(() => ON_SELECTION.has(id) && !isInVisual && editor.source.focus());
}

addEventListener("keydown", (event) => {
  const id = commandOf(event);
  if (!id) return;
  event.preventDefault();
  void attempt(actions[id]);
});
addEventListener("input", () => say(""), true);

file.onchange = () =>
  attempt(async () => {
    const chosen = file.files?.[0];
    if (!chosen) return;
    const bytes = new Uint8Array(await chosen.arrayBuffer());
    file.value = "";
    await openFile(editor, { name: chosen.name, bytes });
  });

await attempt(() => editor.adopt(editor.history));
if (stored.damage) say(stored.damage);
