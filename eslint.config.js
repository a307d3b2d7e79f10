import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "target", ".toolchain", "pkg/generated"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["tests/**", "xtask/**", "bench/**"], languageOptions: { globals: globals.node } },
];
