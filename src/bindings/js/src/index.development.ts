// The entry point under a development server. Vite's moves a package's scripts to a folder of its own,
// where the module's file is no longer beside them, so this holds a copy. Builds for production do not.

import { BASE64 } from "./embedded-module.js";
import { type ModuleSource, init as initFrom } from "./module.js";

export * from "./index.js";

let embedded: Uint8Array<ArrayBuffer> | undefined;

function decode(): Uint8Array<ArrayBuffer> {
  const text = atob(BASE64);
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
}

export function init(source?: ModuleSource): Promise<void> {
  return initFrom(source ?? (embedded ??= decode()));
}
