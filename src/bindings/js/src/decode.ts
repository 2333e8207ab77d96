import * as check from "./check.js";
import { enter } from "./module.js";
import * as native from "./native/coppice.js";

export interface Decoded {
  /** The text, without any byte order mark. */
  readonly text: string;
  /** The Encoding Standard's name, in lower case. */
  readonly encoding: string;
}

/**
 * A file's text, in the encoding that `parse` would choose for it. If the file declares none, `fallback`
 * takes the place of a guess. To write a file back as it was stored, give its bytes to `parse` instead.
 * @throws {EncodingError} If the bytes are not valid in that encoding.
 */
export function decode(file: Uint8Array | ArrayBuffer, fallback = "utf-8"): Decoded {
  const bytes = check.bytes(file, "the file");
  const label = check.string(fallback, "the fallback");
  const [text = "", encoding = ""] = enter(() => native.decode(bytes, label));
  return { text, encoding };
}
