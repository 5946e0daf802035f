// Writes src/actions.ts from the schemas that the tools are made from: a type and a method for each action.

import { readFileSync, writeFileSync } from "node:fs";

const { actions } = JSON.parse(readFileSync("../../crates/procedures/src/schema/derived.json", "utf8"));

/** What each action gives, where that is not an `Outcome`. */
const RESULTS = {
  read: "Reading",
  snapshot: "Snapshot",
  forms: "Snapshot",
  links: "Links",
  rows: "Rows",
  screenshot: "Screenshot",
  batch: "Run",
  pick: "Picks",
  tabs: "Tabs | results.Outcome",
  run_procedure: "Run | results.Report",
  ...Object.fromEntries(
    ["responses", "logs", "history", "handoff", "close", "store_procedure", "edit_procedure"].map((name) => [
      name,
      "Report",
    ]),
  ),
};

const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const comment = ({ description }) => (description ? `/** ${description.replaceAll("*/", "* /")} */\n` : "");

function typeOf(schema) {
  const choices = schema.enum?.map((value) => ({ const: value })) ?? schema.oneOf ?? schema.anyOf;
  if (choices) return choices.map(typeOf).join(" | ");
  if ("const" in schema) return JSON.stringify(schema.const);
  if (schema.type === "array") return `(${typeOf(schema.items)})[]`;
  if (schema.type === "integer") return "number";
  if (["string", "number", "boolean"].includes(schema.type)) return schema.type;
  if (schema.type !== "object") throw new Error(`No TypeScript type is known for ${JSON.stringify(schema)}`);
  const members = Object.entries(schema.properties ?? {}).map(
    ([key, member]) => `${comment(member)}${key}${schema.required?.includes(key) ? "" : "?"}: ${typeOf(member)};`,
  );
  const rest = schema.additionalProperties;
  if (rest) members.push(`[key: string]: ${rest === true ? "unknown" : typeOf(rest)};`);
  return members.length > 0 ? `{\n${members.join("\n")}\n}` : "Record<string, never>";
}

/** `close` ends a session for good, so the tool of that name is `discard`. `open` takes its address alone. */
function methodOf([name, schema]) {
  const given = `args: Arguments["${name}"]${schema.required?.length ? "" : " = {}"}`;
  const [parameter, args] = name === "open" ? ["url: string", "{ url }"] : [given, "args"];
  const result = `Promise<results.${RESULTS[name] ?? "Outcome"}>`;
  return `${comment(schema)}${name === "close" ? "discard" : camelCase(name)}(${parameter}, options?: CallOptions): ${result} {
    return this.run({ ...${args}, action: "${name}" }, options) as ${result};
  }`;
}

const entries = Object.entries(actions);
writeFileSync(
  "src/actions.ts",
  `// Made by scripts/actions.js. Do not edit.
import type { CallOptions } from "./connection.js";
import type * as results from "./results.js";

/** The arguments of each action. */
export interface Arguments {
${entries.map(([name, schema]) => `${name}: ${typeOf(schema)};`).join("\n")}
}

/** An action with its arguments, such as \`{ action: "click", text: "OK" }\`. */
export type Step = { action: string; [key: string]: unknown };

export abstract class Actions {
/** Runs an action that is given as data, such as a step of the history. */
abstract run(step: Step, options?: CallOptions): Promise<results.Result>;
${entries.map(methodOf).join("\n")}
}
`,
);
