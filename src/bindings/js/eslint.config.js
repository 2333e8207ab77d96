// It covers all the JavaScript and TypeScript of the repository, and is run from its root.

import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["**/dist/", "**/target/", "src/bindings/js/src/native/"]),
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  { files: ["**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  // The test that runs this file puts `applySteps` before it.
  { files: ["tests/parsing/differential/steps.js"], languageOptions: { globals: { applySteps: "readonly" } } },
);
