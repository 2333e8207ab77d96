// Lets the user settle the conflicts of a merge.

import { type Choice, type Chooser, type Conflict, ConflictError } from "coppice-html";

import { ask, find, make } from "./dom.js";

/** What to call each side. */
interface Sides {
  readonly ours: string;
  readonly theirs: string;
}

/** Runs a `merge` that changes nothing if it throws, and runs it again with the user's choices if need be. */
export async function settling(sides: Sides, merge: (choose?: Chooser) => void): Promise<void> {
  try {
    merge();
  } catch (error) {
    if (!(error instanceof ConflictError)) throw error;
    find("#conflicts").replaceChildren(...error.conflicts.map((conflict, index) => question(sides, conflict, index)));
    const answers = await ask("#conflict-dialog");
    if (!answers) return;
    merge(({ before, ours, after }, index) => {
      const choice = answers.get(`choice-${index}`);
      // A text box forgets which line ends it was given.
      const lineEnd = (before + ours + after).includes("\r\n") ? "\r\n" : "\n";
      return choice === "own" ? { source: String(answers.get(`own-${index}`)).replace(/\r?\n/g, lineEnd) } : (choice as Choice);
    });
  }
}

function question(sides: Sides, conflict: Conflict, index: number): HTMLElement {
  const radio = (value: string) => make("input", { type: "radio", name: `choice-${index}`, value, required: true });
  const option = (value: "ours" | "theirs" | "both", name: string) =>
    make("label", {}, radio(value), ` ${name}: `, make("code", {}, conflict[value] || "(nothing)"));
  const own = radio("own");
  const oninput = () => (own.checked = true);
  return make(
    "fieldset",
    {},
    make("legend", {}, `Conflict ${index + 1}`),
    make("pre", {}, conflict.before, make("mark", {}, " ? "), conflict.after),
    option("ours", sides.ours),
    option("theirs", sides.theirs),
    conflict.both === null ? "" : option("both", "Both"),
    make("label", {}, own, " My own:"),
    make("textarea", { name: `own-${index}`, ariaLabel: "My own source", defaultValue: conflict.both ?? conflict.ours, oninput }),
  );
}
