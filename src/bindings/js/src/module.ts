// Loading the WebAssembly module.

import { LimitError, StateError } from "./errors.js";
import * as native from "./native/coppice.js";

/** Where to find the module, or the module itself. */
export type ModuleSource = string | URL | Response | Promise<Response> | BufferSource | WebAssembly.Module;

let isLoaded = false;
let loading: Promise<void> | undefined;

/**
 * Loads the module, once. A browser must await this before any other call; in Node it does nothing.
 * By default the module is fetched from beside this file, which Vite and webpack know to copy.
 */
export async function init(source?: ModuleSource): Promise<void> {
  if (isLoaded) return;
  const module_or_path = source ?? new URL("./native/coppice_bg.wasm", import.meta.url);
  loading ??= native
    .default({ module_or_path })
    .then(() => void (isLoaded = true))
    .finally(() => (loading = undefined));
  return loading;
}

/** @internal */
export function initFromBytes(module: BufferSource): void {
  native.initSync({ module });
  isLoaded = true;
}

/** @internal Makes a call that needs no earlier object, and so may be the first. */
export function enter<T>(call: () => T): T {
  if (!isLoaded) throw new StateError("the module is not loaded yet; call `await init()` first");
  try {
    return call();
  } catch (cause) {
    // Rust stops with a trap when it can allocate no more.
    if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
    const remedy = "call free() on versions that are done with, or await now and then so that dropped ones are collected";
    throw new LimitError(`the module stopped, most likely because its 4 GiB of memory are full; ${remedy}`, { cause });
  }
}
