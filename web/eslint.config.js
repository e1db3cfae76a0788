// Run from the repository's root, so that it also covers `view/assets/`.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["web/tests/**"], languageOptions: { globals: globals.node } },
];
