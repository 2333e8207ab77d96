import { createInterface } from "node:readline";

const transform = (html) => html.replaceAll("<hr>", "");

for await (const line of createInterface({ input: process.stdin })) {
  let reply;
  try { reply = { html: transform(JSON.parse(line).html) }; }
  catch (error) { reply = { error: String(error) }; }
  console.log(JSON.stringify(reply));
}
