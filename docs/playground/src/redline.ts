// The redline between two versions, each of whose changes can be taken or left.

import { type Html, suggestions } from "coppice-html";

import { ask, find, make, openFrame } from "./dom.js";

const LEFT = "<style>[data-left] { opacity: .3; } [data-suggestion] { cursor: pointer; }</style>";

/** Gives the source of `before` with the changes that the user takes, or null if they only looked. */
export async function review(before: Html, after: Html, title: string): Promise<string | null> {
  const found = suggestions(before, after);
  const ticks = found.list.map(({ id }) => make("input", { type: "checkbox", name: "take", value: String(id), defaultChecked: true }));
  find("#changes").replaceChildren(...found.list.map(({ id, description }) => make("label", {}, ticks[id] ?? "", ` ${description}`)));
  find("#take").disabled = true;

  const answers = await ask("#redline-dialog", async () => {
    const frame = await openFrame(find("#redline-page"), "Redline", found.redline(title).page + LEFT);
    const marksOf = (tick: HTMLInputElement) => frame.querySelectorAll(`[data-suggestion="${tick.value}"]`);
    const show = (tick: HTMLInputElement) => {
      for (const mark of marksOf(tick)) mark.toggleAttribute("data-left", !tick.checked);
      find("#take").disabled = ticks.every((it) => it.checked);
    };
    for (const tick of ticks) {
      if (!tick.checked) show(tick);
      tick.onchange = () => {
        show(tick);
        marksOf(tick)[0]?.scrollIntoView({ block: "nearest" });
      };
    }
    frame.onclick = ({ target }) => ticks[Number((target as Element).closest("[data-suggestion]")?.getAttribute("data-suggestion") ?? -1)]?.click();
    // A key that is pressed in a frame never reaches the dialog around it.
    frame.onkeydown = ({ key }) => void (key === "Escape" && find<HTMLDialogElement>("#redline-dialog").close());
  });
  const source = answers && found.apply(answers.getAll("take").map(Number)).toSource();
  found.free();
  return source;
}
