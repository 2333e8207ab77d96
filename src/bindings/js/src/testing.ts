// Assertions, matchers and a snapshot serializer, for node:test, Vitest and Jest.

import * as check from "./check.js";
import { type DiffOptions, optionsJson } from "./compare.js";
import { Html } from "./html.js";
import { enter } from "./module.js";
import * as native from "./native/coppice.js";
import { Node } from "./node.js";

/** What an assertion is about. */
export type Tested = string | Html | Node;

function withTested<T>(value: unknown, name: string, use: (tested: native.Tested) => T): T {
  const tested = enter(() => {
    if (value instanceof Html) return native.Tested.page(value.native);
    if (value instanceof Node) return native.Tested.node(value.native);
    if (typeof value === "string") return native.Tested.markup(value);
    throw check.wrongType(name, "a string, an Html or a Node", value);
  });
  try {
    return use(tested);
  } finally {
    tested.free();
  }
}

function differences(actual: unknown, expected: Tested, options: DiffOptions): string | undefined {
  return withTested(actual, "the actual HTML", (first) =>
    withTested(expected, "the expected HTML", (second) => first.differences(second, optionsJson(options))),
  );
}

function absence(actual: unknown, pattern: string): string | undefined {
  return withTested(actual, "the actual HTML", (tested) => tested.absence(check.string(pattern, "the pattern")));
}

function fail(message: string | undefined): void {
  if (message !== undefined) throw Object.assign(new Error(message), { name: "AssertionError" });
}

/**
 * Throws an error with each change and its place, unless the two are equivalent: no browser, and no script
 * that reads values, could tell them apart. `options` add to what is ignored.
 */
export function assertHtmlEqual(actual: Tested, expected: Tested, options: DiffOptions = {}): void {
  fail(differences(actual, expected, options));
}

/** Throws an error with the nearest element, unless `pattern`, written as in a recipe, occurs in `actual`. */
export function assertHtmlContains(actual: Tested, pattern: string): void {
  fail(absence(actual, pattern));
}

/** One spelling for all that is equivalent, with a block on each line. */
export function canonical(html: Tested, options: DiffOptions = {}): string {
  return withTested(html, "the HTML", (tested) => tested.snapshot(optionsJson(options)));
}

export interface MatcherResult {
  readonly pass: boolean;
  readonly message: () => string;
}

/** The types of `htmlMatchers`, by which to extend those of Vitest or Jest. */
export interface HtmlMatchers<R = void> {
  toEqualHtml(expected: Tested, options?: DiffOptions): R;
  toContainHtml(pattern: string): R;
}

/** For `expect.extend`. */
export const htmlMatchers = {
  toEqualHtml(actual: unknown, expected: Tested, options: DiffOptions = {}): MatcherResult {
    const message = differences(actual, expected, options);
    return { pass: message === undefined, message: () => message ?? "the HTML is equivalent, and should not be" };
  },
  toContainHtml(actual: unknown, pattern: string): MatcherResult {
    const message = absence(actual, pattern);
    return { pass: message === undefined, message: () => message ?? `the HTML contains ${pattern}, and should not` };
  },
};

/** For `expect.addSnapshotSerializer`. It stores each page and node in its `canonical` form. */
export const htmlSerializer = {
  test: (value: unknown): boolean => value instanceof Html || value instanceof Node,
  serialize: (value: Html | Node): string => canonical(value),
};
