// Writes a JavaScript `RegExp` for the module, whose engine is Rust's `regex` crate.
//
// The two read the same text differently: there `\d` takes every script's digits, `\<` is the start of
// a word, and `[a&&b]` is an intersection. So each piece is written out with the meaning that it has here.

import { OptionError } from "./errors.js";

const SPACE = String.raw`\t-\r\x20\xA0\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}`;
const CLASSES: Record<string, string> = { d: "0-9", w: "0-9A-Za-z_", s: SPACE };
const CONTROLS: Record<string, string> = { t: "\t", n: "\n", v: "\v", f: "\f", r: "\r", b: "\b", 0: "\0" };

const ESCAPE = String.raw`\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u[\da-fA-F]{4}|\\x[\da-fA-F]{2}|\\c[a-zA-Z]|\\\d+|\\k<|\\.`;
const UNICODE_ESCAPE = String.raw`\\[upP]\{[^}]*\}`;
const STRUCTURE = String.raw`\[(?:\\.|[^\]\\])*\]|\(\?<?[=!]|\(\?<[^>]*>|\{\d+(?:,\d*)?\}`;

function refuse(regexp: RegExp, what: string): never {
  throw new OptionError(`${String(regexp)} has ${what}, which Coppice's regular expressions lack; write it without`);
}

function literal(character: string): string {
  return /^[a-z\d]$/i.test(character) ? character : `\\x{${character.codePointAt(0)?.toString(16)}}`;
}

/** One character or escape, which means the same inside and outside of brackets. */
function atom(regexp: RegExp, piece: string): string {
  if (!piece.startsWith("\\")) return literal(piece);
  const [letter, rest] = [piece.charAt(1), piece.slice(2)];
  const members = CLASSES[letter.toLowerCase()];
  if (members) return `[${letter in CLASSES ? "" : "^"}${members}]`;
  if (/^\\([1-9]|0\d|k<)/.test(piece)) refuse(regexp, "a back reference");
  if (rest.startsWith("{")) return piece;
  if (letter === "c" && rest) return literal(String.fromCharCode(rest.charCodeAt(0) % 32));
  if (/[ux]/.test(letter) && rest) return literal(String.fromCharCode(...rest.split("\\u").map((hex) => parseInt(hex, 16))));
  return literal(CONTROLS[letter] ?? piece.slice(1));
}

function brackets(regexp: RegExp, isNegated: boolean, pieces: string[]): string {
  if (pieces.length === 0) return isNegated ? "(?s:.)" : "[a&&b]";
  let members = "";
  for (let at = 0; at < pieces.length; at++) {
    const [first, last] = [pieces[at], pieces[at + 2]].map((piece) => piece && atom(regexp, piece));
    // Beside a class, as in `[\w-.]`, a hyphen is only a hyphen.
    const isRange = pieces[at + 1] === "-" && last && ![first, last].some((end) => /^(\[|\\p)/i.test(end ?? ""));
    members += isRange ? `${first}-${last}` : first;
    if (isRange) at += 2;
  }
  return `[${isNegated ? "^" : ""}${members}]`;
}

/** @internal A pattern that matches what `regexp` does, in whole characters. */
export function patternOf(regexp: RegExp): string {
  if (/[vy]/.test(regexp.flags)) refuse(regexp, "the flag v or y");
  const single = `${regexp.unicode ? `${UNICODE_ESCAPE}|` : ""}${ESCAPE}|.`;
  const pattern = regexp.source.replace(new RegExp(`${STRUCTURE}|${single}`, "gsu"), (piece) => {
    if (piece.startsWith("[")) {
      const isNegated = piece.startsWith("[^");
      return brackets(regexp, isNegated, piece.slice(isNegated ? 2 : 1, -1).match(new RegExp(single, "gsu")) ?? []);
    }
    if (/^\(\?<?[=!]/.test(piece)) refuse(regexp, "a lookahead or a lookbehind");
    if (piece === ".") return regexp.dotAll ? "(?s:.)" : String.raw`[^\n\r\x{2028}\x{2029}]`;
    if (/^\\b$/i.test(piece)) return `(?-u:${piece})`;
    return /^([^\\{}\]]|\{.)/su.test(piece) ? piece : atom(regexp, piece);
  });
  return `${regexp.ignoreCase ? "(?i)" : ""}${regexp.multiline ? "(?mR)" : ""}${pattern}`;
}

/** @internal `to` as `String.replace` reads it, in the module's spelling: `$1st` becomes `${1}st`. */
export function replacementOf(regexp: RegExp, to: string): string {
  const groups = (new RegExp(`${regexp.source}|`, regexp.flags).exec("")?.length ?? 1) - 1;
  return to.replace(/\$(?:([$&`'])|<([^>]*)>|(0?[1-9]\d?))?/g, (_, sign?: string, name?: string, digits?: string) => {
    if (sign === "`" || sign === "'") throw new OptionError(`$${sign} cannot stand in a replacement; write $$ for a dollar sign`);
    // With fewer than ten groups, `$10` is the first group and a zero.
    if (digits && Number(digits) > groups) return `\${${digits.charAt(0)}}${digits.slice(1)}`;
    const group = sign === "&" ? 0 : (name ?? (digits && Number(digits)));
    return group === undefined ? "$$" : `\${${group}}`;
  });
}
