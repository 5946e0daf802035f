// Writes the types and signatures of rustdoc's JSON as text, without the names that callers cannot see:
// arguments are unnamed, generic parameters are numbered, and `Self` is spelled out.

import { untag } from "./exports.js";

const angled = (parts) => (parts.length > 0 ? `<${parts.join(", ")}>` : "");

export class Signatures {
  /** `nameOf` gives the public name of the item with an id. */
  constructor(nameOf, parameters = new Map(), self = "Self") {
    Object.assign(this, { nameOf, parameters, self });
  }

  /** A writer for the inside of an item that declares these generic parameters. */
  within({ params }) {
    const parameters = new Map(this.parameters);
    for (const { name, kind } of params) {
      if (!kind.type?.is_synthetic) parameters.set(name, `${kind.lifetime ? "'l" : "T"}${parameters.size}`);
    }
    return new Signatures(this.nameOf, parameters, this.self);
  }

  /** A writer for the inside of an `impl` block. */
  withinImpl(impl) {
    const inner = this.within(impl.generics);
    return new Signatures(this.nameOf, inner.parameters, inner.type(impl.for));
  }

  parameter(name) {
    return name === "Self" ? this.self : (this.parameters.get(name) ?? name);
  }

  type(type) {
    const [kind, inner] = untag(type);
    switch (kind) {
      case "resolved_path":
        return this.path(inner);
      case "generic":
        return this.parameter(inner);
      case "primitive":
        return inner;
      case "tuple":
        return `(${this.types(inner)})`;
      case "slice":
        return `[${this.type(inner)}]`;
      case "array":
        return `[${this.type(inner.type)}; ${this.parameter(inner.len)}]`;
      case "borrowed_ref": {
        const lifetime = inner.lifetime && inner.lifetime !== "'_" ? `${this.parameter(inner.lifetime)} ` : "";
        return `&${lifetime}${inner.is_mutable ? "mut " : ""}${this.type(inner.type)}`;
      }
      case "impl_trait":
        return `impl ${this.bounds(inner).join(" + ")}`;
      case "dyn_trait": {
        const traits = inner.traits.map(({ trait }) => this.path(trait)).sort();
        return `dyn ${traits.join(" + ")}${inner.lifetime ? ` + ${this.parameter(inner.lifetime)}` : ""}`;
      }
      case "function_pointer":
        return `fn${this.call(inner.sig)}`;
      case "qualified_path":
        return `${this.type(inner.self_type)}::${inner.name}${this.arguments(inner.args)}`;
      default:
        throw new Error(`Cannot write a type of the kind ${kind}.`);
    }
  }

  types(types) {
    return types.map((type) => this.type(type)).join(", ");
  }

  path({ id, args }) {
    return this.nameOf(id) + this.arguments(args);
  }

  arguments(args) {
    if (!args) return "";
    if (args.parenthesized) return `(${this.types(args.parenthesized.inputs)})${this.output(args.parenthesized)}`;
    const term = ({ type, lifetime, const: constant }) =>
      type ? this.type(type) : this.parameter(lifetime ?? constant.expr);
    const constraint = ({ name, binding }) =>
      binding.equality ? `${name} = ${term(binding.equality)}` : `${name}: ${this.bounds(binding.constraint)}`;
    const given = args.angle_bracketed.args.filter(({ lifetime }) => lifetime !== "'_");
    return angled([...given.map(term), ...args.angle_bracketed.constraints.map(constraint)]);
  }

  bounds(bounds) {
    const write = ({ trait_bound: bound, outlives, use }) => {
      if (bound) return (bound.modifier === "maybe" ? "?" : "") + this.path(bound.trait);
      return use ? `use<${use.map((captured) => this.parameter(untag(captured)[1]))}>` : this.parameter(outlives);
    };
    return bounds.map(write).sort();
  }

  /** The `<…>` of a declaration, without its bounds. */
  declared({ params }) {
    const write = ({ name, kind }) =>
      this.parameter(name) + (kind.type?.default ? ` = ${this.type(kind.type.default)}` : "");
    return angled(params.filter(({ kind }) => !kind.type?.is_synthetic).map(write));
  }

  /** All the bounds of a declaration as a `where` clause, wherever the source has them. */
  where({ params, where_predicates: predicates }) {
    const clauses = [];
    const add = (subject, bounds) => clauses.push(...bounds.map((bound) => `${subject}: ${bound}`));
    const lifetimes = (names) => names.map((name) => this.parameter(name));
    for (const { name, kind } of params) {
      if (kind.lifetime) add(this.parameter(name), lifetimes(kind.lifetime.outlives));
      if (kind.type && !kind.type.is_synthetic) add(this.parameter(name), this.bounds(kind.type.bounds));
    }
    for (const { bound_predicate: bound, lifetime_predicate: lifetime } of predicates) {
      if (bound) add(this.type(bound.type), this.bounds(bound.bounds));
      else add(this.parameter(lifetime.lifetime), lifetimes(lifetime.outlives));
    }
    return clauses.length > 0 ? ` where ${[...new Set(clauses)].sort().join(", ")}` : "";
  }

  function({ header, generics, sig }) {
    const inner = this.within(generics);
    const qualifiers = (header.is_async ? "async " : "") + (header.is_unsafe ? "unsafe " : "");
    return `${qualifiers}fn${inner.declared(generics)}${inner.call(sig)}${inner.where(generics)}`;
  }

  call(sig) {
    const inputs = sig.inputs.map(([name, type]) => (name === "self" ? "self: " : "") + this.type(type));
    return `(${inputs.join(", ")})${this.output(sig)}`;
  }

  output({ output }) {
    return output ? ` -> ${this.type(output)}` : "";
  }
}
