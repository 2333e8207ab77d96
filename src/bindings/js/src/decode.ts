import * as check from "./check.js";
import { EncodingError } from "./errors.js";
import { enter } from "./module.js";
import * as native from "./native/coppice.js";

export interface Decoded {
  /** The text, without any byte order mark. */
  readonly text: string;
  /** The Encoding Standard's name, in lower case. */
  readonly encoding: string;
}

/**
 * A file's text, in the encoding that its byte order mark, `meta` or XML declaration names, or else
 * in `fallback`.
 * @throws {EncodingError} If the bytes are not valid in that encoding, or the platform lacks it.
 */
export function decode(file: Uint8Array | ArrayBuffer, fallback = "utf-8"): Decoded {
  const bytes = check.bytes(file, "the file");
  const declared = enter(() => native.encoding_of(bytes));
  const label = declared ?? check.string(fallback, "the fallback");
  try {
    const decoder = new TextDecoder(label, { fatal: true });
    // Unless it streams, Node 20 reads windows-1252 as ISO-8859-1.
    return { text: decoder.decode(bytes, { stream: true }) + decoder.decode(), encoding: decoder.encoding };
  } catch (cause) {
    const remedy = declared ? "which it declares; mend the file or its declaration" : "and declares no encoding; name the right one";
    throw new EncodingError(`the file cannot be read as ${label}, ${remedy}`, { cause });
  }
}
