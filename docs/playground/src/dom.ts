// Small helpers for the playground's own page.

/** The element of index.html that `selector` finds. */
export function find<T extends Element = HTMLButtonElement>(selector: string): T {
  const element = document.querySelector<T>(selector);
  if (!element) throw new Error(`index.html has no ${selector}`);
  return element;
}

export function make<K extends keyof HTMLElementTagNameMap>(
  name: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

/** Shows a message above the panes. An empty one clears it. */
export function say(message: string): void {
  find("#message").textContent = message;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message || error.name : String(error);
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/** Shows a dialog, and gives its form's values, or null if it was cancelled. */
export async function ask(selector: string): Promise<FormData | null> {
  const dialog = find<HTMLDialogElement>(selector);
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((closed) => dialog.addEventListener("close", closed, { once: true }));
  return dialog.returnValue === "ok" ? new FormData(find<HTMLFormElement>(`${selector} form`)) : null;
}
