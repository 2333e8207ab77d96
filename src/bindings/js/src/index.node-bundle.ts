// The entry point in a bundle for Node. A bundler leaves the module's file behind, so this holds a copy.

import { BASE64 } from "./embedded-module.js";
import { initFromBytes } from "./module.js";

initFromBytes(Buffer.from(BASE64, "base64"));

export * from "./index.js";
