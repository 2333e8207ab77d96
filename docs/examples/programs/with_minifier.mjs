import { createInterface } from "node:readline";

import { minify } from "html-minifier-terser";

const options = {
  collapseBooleanAttributes: true,
  collapseWhitespace: true,
  removeAttributeQuotes: true,
  removeComments: true,
  removeRedundantAttributes: true,
  removeScriptTypeAttributes: true,
  removeStyleLinkTypeAttributes: true,
  sortAttributes: true,
  sortClassName: true,
};

for await (const line of createInterface({ input: process.stdin })) {
  let reply;
  try { reply = { html: await minify(JSON.parse(line).html, options) }; }
  catch (error) { reply = { error: String(error) }; }
  console.log(JSON.stringify(reply));
}
