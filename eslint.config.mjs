import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

// Older than this check. Every other file is checked, in any folder, so this list never grows.
const unchecked = [
  "api.js",
  "chart.js",
  "classes.js",
  "desk.js",
  "dom.js",
  "highlights.js",
  "keys.js",
  "label-view.js",
  "labeling.js",
  "picker.js",
  "progress-view.js",
  "question.js",
  "review-view.js",
  "rows.js",
  "search-view.js",
  "study.js",
  "views.js",
].map((name) => `alkit/_frontends/web/static/${name}`);

export default defineConfig(
  globalIgnores([...unchecked, ".venv/", "alkit-demo/", "build/", "dist/", "site/"]),
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: ["error", "smart"], "no-eval": "error", "no-var": "error", "prefer-const": "error" },
  },
);
