// Run from the top of the repository; tests/browser/run does.

import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["host/kiosk/page/scripts/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property, message: "Use dom.js." }))],
      "no-restricted-globals": ["error", "fetch", "XMLHttpRequest", "WebSocket", "localStorage"],
    },
  },
  {
    files: ["host/app/assets/scripts/*.js"],
    languageOptions: { globals: globals.browser },
    rules: { "no-restricted-properties": ["error", ...markup.map((property) => ({ property }))] },
  },
  { files: ["host/kiosk/page/web-app/*.js"], languageOptions: { globals: globals.serviceworker } },
  {
    files: ["tests/browser/*.js", "benches/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
