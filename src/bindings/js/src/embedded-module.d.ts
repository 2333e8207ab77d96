/** The WebAssembly module in Base64. `scripts/embed.js` writes this file's JavaScript. */
export const BASE64: string;
