// Draft.js reads Node's `global` as it loads.
globalThis.global = globalThis;
