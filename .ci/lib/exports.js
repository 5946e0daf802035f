// Finds the public paths of each item in rustdoc's JSON, following re-exports from crate to crate.
// The format is described at https://doc.rust-lang.org/nightly/nightly-rustc/rustdoc_json_types/.

/** The tag and the content of one of the format's enums. */
export const untag = (value) => (typeof value === "string" ? [value] : Object.entries(value)[0]);

/** Names an item alike in every crate that mentions it: by its kind and the path, maybe private, of its definition. */
export function definitionOf(crate, id) {
  const summary = crate.paths[id];
  return summary && `${summary.kind} ${summary.path.join("::")}`;
}

/**
 * Maps each public item's definition to `{ crate, item, paths }`.
 * For a re-export of a dependency's item or of a whole crate, `item` may be missing.
 */
export function findExports(crates) {
  const definitions = new Map();
  for (const crate of crates) {
    for (const item of Object.values(crate.index)) {
      if (item.crate_id === 0 && crate.paths[item.id]) definitions.set(definitionOf(crate, item.id), { crate, item });
    }
  }
  const exports = new Map();

  function add(crate, id, path) {
    const definition = definitionOf(crate, id);
    if (!definition) throw new Error(`rustdoc does not say where ${path} is defined.`);
    if (!exports.has(definition)) exports.set(definition, { ...definitions.get(definition), paths: [] });
    const found = exports.get(definition);
    found.paths.push(path);
    // A re-exported crate is listed under its own name.
    if (found.item?.inner.module?.is_crate === false) addMembers(found.crate, found.item, path);
  }

  function addMembers(crate, module, prefix) {
    for (const item of module.inner.module.items.map((id) => crate.index[id])) {
      const use = item.inner.use;
      if (!use) {
        add(crate, item.id, `${prefix}::${item.name}`);
      } else if (use.is_glob) {
        const source = definitions.get(definitionOf(crate, use.id)) ?? { crate, item: crate.index[use.id] };
        if (!source.item?.inner.module) throw new Error(`Name the items of \`pub use ${use.source}::*\`.`);
        addMembers(source.crate, source.item, prefix);
      } else {
        add(crate, use.id, `${prefix}::${use.name}`);
      }
    }
  }

  for (const crate of crates) {
    const root = crate.index[crate.root];
    add(crate, root.id, root.name);
    addMembers(crate, root, root.name);
  }
  return exports;
}
