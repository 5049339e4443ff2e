/** Between a request and the text in a form's fields. */

import type { Body } from "../api/types";
import type { Field } from "./catalogue";

export type Values = Record<string, string>;

export function toValues(fields: Field[], body: Body): Values {
  const text = ({ name, kind }: Field) => [body[name] ?? []].flat().join(kind === "lines" ? "\n" : ", ");
  return Object.fromEntries(fields.map((field) => [field.name, body[field.name] === false ? "" : text(field)]));
}

function toValue({ kind }: Field, typed: string): unknown {
  const text = typed.trim();
  if (kind === "file") return typed;
  if (kind === "switch") return true;
  if (kind === "words") return text.split(/[\s,]+/).filter(Boolean);
  if (kind === "lines") return text.split("\n").flatMap((line) => line.trim() || []);
  // What is not a number is sent as it is, for the server to refuse.
  const isNumeric = kind === "number" || kind === "seconds" || kind === "count";
  return isNumeric && /^\d*\.?\d+$/.test(text) ? Number(text) : text;
}

/** Empty fields are left out. Those of `before` that the form does not show are kept. */
export function toBody(fields: Field[], values: Values, before: Body = {}): Body {
  const kept = Object.entries(before).filter(([name]) => !fields.some((field) => field.name === name));
  const filled = fields.filter((field) => values[field.name]?.trim());
  return Object.fromEntries([
    ...filled.map((field) => [field.name, toValue(field, values[field.name] ?? "")]),
    ...kept,
  ]);
}
