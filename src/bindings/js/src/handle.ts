/// <reference lib="esnext.disposable" preserve="true" />

import { StateError } from "./errors.js";

interface Native {
  free(): void;
}

/** An object that holds WebAssembly memory, which is freed some time after the object is dropped. */
export abstract class Handle {
  #native: Native | undefined;

  /** @internal */
  constructor(native: Native) {
    this.#native = native;
  }

  /** Frees the memory now, apart from what other objects share. Any later use throws a `StateError`. */
  free(): void {
    this.#native?.free();
    this.#native = undefined;
  }

  /** The same as `free`, for a `using` declaration. */
  [Symbol.dispose](): void {
    this.free();
  }

  /** @internal */
  protected held(what: string): Native {
    if (!this.#native) throw new StateError(`this ${what} was freed`);
    return this.#native;
  }
}

const MARKUP: PropertyDescriptor & ThisType<{ toHtml(): string }> = {
  enumerable: true,
  get() {
    return this.toHtml();
  },
};

/**
 * @internal Gives a page or a node a property with its markup. Deep equality looks at nothing but such own
 * properties, so without one, `toEqual` and `deepStrictEqual` would hold for every two pages.
 */
export function showMarkup(target: { toHtml(): string }): void {
  Object.defineProperty(target, "markup", MARKUP);
}
