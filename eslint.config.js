import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

export default defineConfig([
  globalIgnores(["target/", ".tools/"]),
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  // A .js or .jsx file runs in a page, and an .mjs file in Node.js, from where it may send functions to a page.
  {
    files: ["**/*.{js,jsx,mjs}"],
    languageOptions: { globals: globals.browser, parserOptions: { ecmaFeatures: { jsx: true } } },
  },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  {
    files: ["crates/pelorus-browser/src/scripts/**/*.js"],
    languageOptions: { globals: { CHANNEL: "readonly" } },
  },
  { files: ["crates/pelorus-cli/tests/**", "evals/**"], languageOptions: { globals: { report: "readonly" } } },
  { files: ["evals/miniwob.js"], languageOptions: { globals: { core: "readonly" } } },
]);
