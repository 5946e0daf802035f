import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["**/target/", "**/node_modules/", "crates/*/generated/", "bindings/node/dist/", "bindings/node/src/actions.ts"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: ["error", "smart"], "prefer-const": "error" } },
  {
    // The collector reads a page. It neither writes to it nor reaches the network.
    files: ["crates/dom-reader/collector/**"],
    rules: {
      "no-restricted-globals": ["error", "fetch", "XMLHttpRequest", "WebSocket", "EventSource", "Image", "navigator"],
      "no-restricted-properties": [
        "error",
        ...["setAttribute", "removeAttribute", "append", "appendChild", "remove", "innerHTML", "focus", "click"].map(
          (property) => ({ property }),
        ),
      ],
    },
  },
  { files: ["crates/*/extension/**"], languageOptions: { globals: globals.webextensions } },
  { files: ["testing/scripts/**"], languageOptions: { globals: globals.node } },
  { files: ["**/tests/**"], languageOptions: { globals: { hit: "readonly" } } },
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ["**/*.ts"] })),
  { files: [".ci/**", "bindings/node/**", "benches/src/bin/bindings/**"], languageOptions: { globals: globals.node } },
];
