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

/** Shows a message until the user does something else. An empty one clears it. */
export function say(message: string): void {
  find("#message").textContent = message;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message || error.name : String(error);
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/**
 * Shows a dialog, and gives its form's values, or null if it was cancelled. `prepare` fills it in once
 * it is open and its last values are gone.
 */
export async function ask(selector: string, prepare?: () => unknown): Promise<FormData | null> {
  const [dialog, form] = [find<HTMLDialogElement>(selector), find<HTMLFormElement>(`${selector} form`)];
  form.reset();
  dialog.returnValue = "";
  dialog.showModal();
  const closed = new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  await Promise.all([prepare?.(), closed]);
  return dialog.returnValue === "ok" ? new FormData(form) : null;
}

/** Shows `page` in a new frame in `parent`, where it runs no script and its links go nowhere. */
export async function openFrame(parent: Element, title: string, page: string): Promise<Document> {
  const frame = make("iframe", { title, srcdoc: page, inert: true });
  frame.sandbox.add("allow-same-origin");
  parent.replaceChildren(frame);
  await new Promise((loaded) => frame.addEventListener("load", loaded, { once: true }));
  const inner = frame.contentDocument;
  if (!inner) throw new Error(`${title} did not load`);
  for (const type of ["click", "auxclick"]) inner.addEventListener(type, (event) => event.preventDefault());
  frame.inert = false;
  return inner;
}
