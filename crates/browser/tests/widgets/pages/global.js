// Draft.js reads Node's `global` as it loads, and others read `process`.
Object.assign(globalThis, { global: globalThis, process: { env: {} } });
