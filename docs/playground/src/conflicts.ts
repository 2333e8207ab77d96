// Lets the user settle the conflicts of a merge.

import { type Choice, type Chooser, type Conflict, ConflictError } from "coppice-html";

import { ask, find, make } from "./dom.js";

/** Runs a `merge` that changes nothing if it throws, and runs it again with the user's choices if need be. */
export async function settling(sides: { ours: string; theirs: string }, merge: (choose?: Chooser) => void): Promise<void> {
  try {
    merge();
  } catch (error) {
    if (!(error instanceof ConflictError)) throw error;
    const question = (conflict: Conflict, index: number) => {
      const option = (value: "ours" | "theirs") => {
        const radio = make("input", { type: "radio", name: String(index), value, checked: value === "ours" });
        return make("label", {}, radio, ` ${sides[value]}: `, make("code", {}, conflict[value] || "(nothing)"));
      };
      return make("fieldset", {}, make("legend", {}, `Conflict ${index + 1}`), option("ours"), option("theirs"));
    };
    find("#conflicts").replaceChildren(...error.conflicts.map(question));
    const answers = await ask("#conflict-dialog");
    if (answers) merge((_, index) => answers.get(String(index)) as Choice);
  }
}
