// Saves as the user types, and keeps every tab on the one stored history.

import { ConflictError, type History, HistoryError, merge, parse } from "coppice-html";

import { find, messageOf, say } from "./dom.js";
import type { Editor } from "./editor.js";
import { noteOf, setNote } from "./notes.js";
import type { Storage } from "./storage.js";

/** The least time between two writes, in milliseconds. */
const INTERVAL = 300;

export class Autosave {
  readonly #storage: Storage;
  readonly #editor: Editor;
  readonly #tabs = new BroadcastChannel("coppice-playground");
  /** How many changes the user has made in this tab, and how many of them are stored. */
  #changes = 0;
  #saved = 0;
  /** Whether another tab has saved since this one last loaded. */
  #isBehind = false;
  #isBusy = false;
  /** The source as this tab last stored or loaded it. */
  #stored: string;

  constructor(storage: Storage, editor: Editor) {
    [this.#storage, this.#editor] = [storage, editor];
    this.#stored = editor.history.current.toSource();
    this.#tabs.onmessage = () => {
      this.#isBehind = true;
      void this.#run();
    };
    for (const type of ["visibilitychange", "close"]) addEventListener(type, () => setTimeout(() => this.#run()), true);
    addEventListener("beforeunload", (event) => void (this.#isUnsaved && event.preventDefault()));
  }

  get #isUnsaved(): boolean {
    return this.#saved < this.#changes;
  }

  /** Nobody sees a hidden tab, and an open dialog is about the history as it is here. */
  get #mayAdopt(): boolean {
    return !document.querySelector("dialog[open]") && (this.#isUnsaved || !document.hidden);
  }

  changed(): void {
    this.#changes++;
    if (!find("#warning").textContent) find("#saved").textContent = "Saving…";
    void this.#run();
  }

  async #run(): Promise<void> {
    if (this.#isBusy) return;
    this.#isBusy = true;
    try {
      while (this.#isBehind ? this.#mayAdopt : this.#isUnsaved) {
        await (this.#isBehind ? this.#catchUp() : this.#save());
        await new Promise((resolve) => setTimeout(resolve, this.#isBehind ? 0 : INTERVAL));
      }
    } catch (error) {
      const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
      find("#saved").textContent = "Not saved";
      find("#warning").textContent = `${isFull ? "Storage is full" : `Storage failed (${messageOf(error)})`}. The page is still here; download it to keep it.`;
    }
    this.#isBusy = false;
  }

  async #save(): Promise<void> {
    let [changes, source] = [0, ""];
    const isSaved = await this.#storage.save(() => {
      [changes, source] = [this.#changes, this.#editor.source.text];
      return { history: this.#editor.history, source };
    });
    if (!isSaved) return void (this.#isBehind = true);
    [this.#saved, this.#stored] = [changes, source];
    this.#tabs.postMessage("saved");
    find("#warning").textContent = "";
    find("#saved").textContent = this.#isUnsaved ? "Saving…" : "Saved";
  }

  async #catchUp(): Promise<void> {
    this.#isBehind = false;
    const { history } = await this.#storage.load();
    if (!this.#mayAdopt) this.#isBehind = true;
    if (!history || this.#isBehind) return history?.free();
    const loaded = history.current.toSource();
    const isParted = this.#isUnsaved && !join(history, this.#editor.history, this.#stored);
    this.#stored = loaded;
    this.#editor.adopt(history, { keepSelection: true });
    if (isParted) say("Another tab changed the same place. What it wrote is among the versions.");
  }
}

/**
 * Adds to the `stored` history what was done in this tab's `own` since its source was `base`, and goes
 * on from there with what the other tab did meanwhile. False if the two conflict.
 */
function join(stored: History, own: History, base: string): boolean {
  const theirs = stored.currentId;
  try {
    stored.receive(own.stepsMissingFrom(stored.summary()));
    stored.jump(own.currentId).free();
  } catch (error) {
    if (!(error instanceof HistoryError)) throw error;
  }
  const [source, label] = [own.current.toSource(), own.step(own.currentId).label ?? "Typing"];
  const stepsFit = stored.current.toSource() === source;
  try {
    if (!stepsFit) {
      // That is so if each tab began as a new sample, or if one went on from the middle of the other's
      // run of typing. The texts are then merged.
      stored.commit(parse(merge(parse(base), parse(source), stored.jump(theirs)).toSource()), label);
    } else if (!own.ids.includes(theirs)) {
      // A version that this tab knows is one that the other only went back to.
      stored.merge(theirs);
    }
    return true;
  } catch (error) {
    if (!(error instanceof ConflictError)) throw error;
    if (!stepsFit) stored.commit(parse(source), label);
    return false;
  } finally {
    const note = noteOf(own, own.currentId);
    if (note && stored.current.toSource() === source) setNote(stored, stored.currentId, note);
  }
}
