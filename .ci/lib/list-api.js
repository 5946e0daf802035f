// Lists the public API in rustdoc's JSON as lines of `path: fact`.
//
// Each line is something that a user may rely on, so a compatible release keeps it. An addition that breaks users
// changes a line: an exhaustive type names all its members in one. The exception is `path: requires …`, which is
// something that a user must supply, so a compatible release adds none to an existing path.

import { definitionOf, findExports, untag } from "./exports.js";
import { Signatures } from "./signatures.js";

/** Stands for a type or a trait that users cannot name, since it is private or hidden. */
const PRIVATE = "{private}";

/** rustdoc lists these traits, but stable Rust cannot name them. */
const UNLISTED_TRAITS = /^std::\w+::(Freeze|UnsafeUnpin|StructuralPartialEq|TrivialClone|(Ref)?UnwindSafe)$/;

/**
 * An item with several public paths is described under one, and the others are re-exports. That one is taken from
 * `preferredPaths` if it can be, so that a new re-export changes no line.
 */
export function listApi(crates, preferredPaths) {
  const exports = findExports(crates);
  const ownCrates = crates.map((crate) => crate.index[crate.root].name);
  const lines = [];

  function mainPath(definition) {
    const { item, paths } = exports.get(definition) ?? {};
    const [home, ...rest] = definition.split(" ")[1].split("::");
    if (!ownCrates.includes(home)) return foreignPath(home, rest);
    if (!item) return PRIVATE;
    const isAtHome = (path) => path.split("::")[0] === home;
    return paths.find((path) => preferredPaths.has(path)) ?? paths.find(isAtHome) ?? paths[0];
  }

  function signaturesOf(crate) {
    return new Signatures((id) => (crate.paths[id] ? mainPath(definitionOf(crate, id)) : PRIVATE));
  }

  for (const [definition, { crate, item, paths }] of exports) {
    const main = mainPath(definition);
    if (main === PRIVATE) continue;
    lines.push(...paths.filter((path) => path !== main).map((path) => `${path}: re-exports ${main}`));
    if (item) lines.push(...describe(crate, item, main, signaturesOf(crate)));
  }
  for (const crate of crates) {
    for (const { crate_id: crateId, inner } of Object.values(crate.index)) {
      if (crateId === 0 && inner.impl) lines.push(...describeImpl(crate, inner.impl, signaturesOf(crate)));
    }
  }
  return lines;
}

/** The path of a dependency's item, without the private modules that an update of the dependency may change. */
function foreignPath(crate, rest) {
  if (["core", "alloc", "std"].includes(crate))
    return ["std", ...rest.slice(0, -1).slice(0, 1), rest.at(-1)].join("::");
  return [crate.replace(/_core$/, ""), ...rest.slice(-1)].join("::");
}

function describe(crate, item, path, outer) {
  const [kind, inner] = untag(item.inner);
  if (kind === "function") {
    return [`${path}: ${outer.function(inner)}`, ...(inner.header.is_const ? [`${path}: is const`] : [])];
  }
  const write = inner.generics ? outer.within(inner.generics) : outer;
  const generics = inner.generics ? write.declared(inner.generics) + write.where(inner.generics) : "";
  switch (kind) {
    case "module":
    case "macro":
      return [`${path}: ${kind}`];
    case "constant":
    case "assoc_const":
      return [`${path}: const ${write.type(inner.type)}`];
    case "static":
      return [`${path}: static ${write.type(inner.type)}`];
    case "struct_field":
      return [`${path}: field ${write.type(inner)}`];
    case "type_alias":
      return [`${path}: type${generics} = ${write.type(inner.type)}`];
    case "assoc_type":
      return [`${path}: type${generics}`, ...write.bounds(inner.bounds).map((bound) => `${path}: is ${bound}`)];
    case "struct":
    case "variant":
      return [`${path}: ${kind}${generics}`, ...describeFields(crate, item, path, write)];
    case "enum":
      return [`${path}: enum${generics}`, ...describeVariants(crate, item, path, write)];
    case "trait":
      return [`${path}: trait${generics}`, ...describeTrait(crate, inner, path, write)];
    default:
      throw new Error(`Cannot describe ${path}, which is of the kind ${kind}.`);
  }
}

function describeMembers(crate, members, path, write) {
  return members.flatMap((member) => describe(crate, member, `${path}::${member.name}`, write));
}

function describeFields(crate, item, path, write) {
  const [form, content = []] = untag(untag(item.inner)[1].kind);
  const ids = content.fields ?? content;
  const fields = ids.filter((id) => id !== null).map((id) => crate.index[id]);
  const lines = describeMembers(crate, fields, path, write);
  if (!item.attrs.includes("non_exhaustive") && !content.has_stripped_fields && !ids.includes(null)) {
    const names = fields.map(({ name }) => name).sort();
    const all = content.fields ? `{${names.join(", ")}}` : form === "tuple" ? `(${names.join(", ")})` : "no field";
    lines.push(`${path}: has exactly ${all}`);
  }
  return lines;
}

function describeVariants(crate, item, path, write) {
  const variants = item.inner.enum.variants.map((id) => crate.index[id]);
  const lines = describeMembers(crate, variants, path, write);
  if (!item.attrs.includes("non_exhaustive") && !item.inner.enum.has_stripped_variants) {
    lines.push(`${path}: has exactly ${variants.map(({ name }) => name).join(" | ")}`);
  }
  return lines;
}

function describeTrait(crate, trait, path, write) {
  const members = trait.items.map((id) => crate.index[id]);
  const supertraits = write.bounds(trait.bounds);
  const lines = [...describeMembers(crate, members, path, write), ...supertraits.map((name) => `${path}: is ${name}`)];
  if (trait.is_dyn_compatible) lines.push(`${path}: is dyn compatible`);
  if (!supertraits.includes(PRIVATE)) {
    const isRequired = ({ inner }) =>
      inner.function?.has_body === false || inner.assoc_type?.type === null || inner.assoc_const?.value === null;
    const needs = [...supertraits, ...members.filter(isRequired).map(({ name }) => name)];
    lines.push(`${path}: can be implemented`, ...needs.map((name) => `${path}: requires ${name}`));
  }
  // Whether a trait is sealed is said above. A sealing supertrait is no promise in itself.
  return lines.filter((line) => !line.endsWith(`: is ${PRIVATE}`));
}

function describeImpl(crate, impl, outer) {
  // A blanket impl of another crate's trait follows from the impls that are listed.
  if (impl.blanket_impl || impl.is_negative) return [];
  const write = outer.withinImpl(impl);
  const members = impl.items.map((id) => crate.index[id]);
  const where = write.where(impl.generics);
  const trait = impl.trait ? write.path(impl.trait) : "";
  if ((write.self + trait).includes(PRIVATE) || UNLISTED_TRAITS.test(trait)) return [];
  if (!trait) return describeMembers(crate, members, write.self, write).map((line) => line + where);
  const types = members.filter(({ inner }) => inner.assoc_type);
  return [
    `${write.self}: impl ${trait}${where}`,
    ...types.map(({ name, inner }) => `${write.self}: ${trait}::${name} = ${write.type(inner.assoc_type.type)}`),
  ];
}
