// The keys of the commands.

const KEYS: Record<string, string> = { z: "undo", "shift+z": "redo", y: "redo", b: "bold", k: "link", "alt+2": "heading" };

/** The id of the button that a key stands for where it was pressed. */
export function commandOf(event: KeyboardEvent): string | undefined {
  // Windows reports AltGr as Ctrl and Alt, and with it the 2 key types "@" in Spain.
  if (!(event.ctrlKey || event.metaKey) || event.getModifierState("AltGraph")) return;
  // A Latin letter counts wherever the layout has put it. Any other key counts by its place, as "я" for Z.
  const isLetter = /^[a-z]$/i.test(event.key);
  const isSign = /^[ -~]$/.test(event.key) && event.code.startsWith("Key");
  const key = isLetter || isSign ? event.key : event.code.replace(/^(Key|Digit)/, "");
  const id = KEYS[`${event.altKey ? "alt+" : ""}${event.shiftKey ? "shift+" : ""}${key.toLowerCase()}`];

  // A text box has an undo of its own, and Tiptap its own keys for bold and headings.
  const target = event.target as Element;
  if (target.closest("textarea, input:not([type=checkbox])") || document.querySelector("dialog[open]")) return;
  return target.closest("#visual") && (id === "bold" || id === "heading") ? undefined : id;
}
