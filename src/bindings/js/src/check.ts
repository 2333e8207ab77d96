// Checks of arguments. WebAssembly would take -1 for 4294967295, and a number for a string's address.

import { OffsetError, OptionError } from "./errors.js";
import { patternOf } from "./regexp.js";
import type { Path, Span } from "./types.js";

const LARGEST = 2 ** 32 - 1;

export function wrongType(name: string, expected: string, value: unknown): TypeError {
  const found = value === null ? "null" : typeof value === "number" ? String(value) : typeof value;
  return new TypeError(`${name} must be ${expected}, not ${found}`);
}

export function string(value: unknown, name: string): string {
  if (typeof value !== "string") throw wrongType(name, "a string", value);
  return value;
}

export function bytes(value: unknown, name: string): Uint8Array {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  throw wrongType(name, "a Uint8Array or an ArrayBuffer", value);
}

export function count(value: unknown, name: string): number {
  if (typeof value !== "number" || !Number.isInteger(value) || value < 0) {
    throw wrongType(name, "a whole number from 0", value);
  }
  return Math.min(value, LARGEST);
}

export function offset(value: unknown, name = "the offset"): number {
  if (typeof value !== "number" || !Number.isInteger(value)) throw wrongType(name, "a whole number", value);
  if (value < 0 || value > LARGEST) throw new OffsetError(`the offset ${value} is outside the source`);
  return value;
}

export function range(value: Span): [start: number, end: number] {
  if (typeof value !== "object" || value === null) throw wrongType("the range", "{ start, end }", value);
  return [offset(value.start, "the range's start"), offset(value.end, "the range's end")];
}

export function path(value: unknown): Path {
  if (!Array.isArray(value)) throw wrongType("the path", "an array of indexes", value);
  return Array.from(value, (index) => count(index, "each index of a path"));
}

export function oneOf<T extends string>(value: T, name: string, known: readonly T[]): T {
  if (known.includes(value)) return value;
  throw new OptionError(`${name} cannot be ${JSON.stringify(value)}; choose from ${known.join(", ")}`);
}

/** `given`, if it has only the keys of `types`, each with a value of that type or undefined. */
export function options<T extends object>(given: T, types: Record<keyof T, "string" | "boolean" | "object">): T {
  if (typeof given !== "object" || given === null) throw wrongType("the options", "an object", given);
  for (const [key, value] of Object.entries(given)) {
    const type = types[oneOf(key, "an option", Object.keys(types)) as keyof T];
    if (value !== undefined && typeof value !== type) throw wrongType(key, `of type ${type}`, value);
  }
  return given;
}

/**
 * JSON for the module, in which a `RegExp` is its pattern, and a lone surrogate is U+FFFD, as in every
 * other string that the module gets.
 */
export function toJson(value: unknown): string {
  return JSON.stringify(value, (_, inner: unknown) => {
    const plain = inner instanceof RegExp ? patternOf(inner) : inner;
    return typeof plain === "string" ? plain.toWellFormed() : plain;
  });
}

/** JSON from the module, whose shape the Rust side vouches for. */
export function fromJson<T>(json: string): T {
  return JSON.parse(json) as T;
}
