// Builds the playground into dist/, which any static host can serve, and serves it on loopback.
// PORT chooses the port.

import { fileURLToPath } from "node:url";

import { context } from "esbuild";

/** @param {number} port 0 takes any free one. */
export async function serve(port) {
  const build = await context({
    absWorkingDir: import.meta.dirname,
    entryPoints: {
      index: "index.html",
      style: "style.css",
      main: "src/main.ts",
      coppice: fileURLToPath(import.meta.resolve("coppice-html/coppice.wasm")),
    },
    loader: { ".html": "copy", ".wasm": "copy" },
    bundle: true,
    minify: true,
    format: "esm",
    outdir: "dist",
  });
  await build.rebuild();
  const served = await build.serve({ host: "127.0.0.1", port, servedir: "dist" });
  return { url: `http://127.0.0.1:${served.port}/`, stop: () => build.dispose() };
}

if (process.argv[1] === import.meta.filename) {
  const { url } = await serve(Number(process.env.PORT ?? 8000));
  console.log(`The playground is at ${url}`);
}
