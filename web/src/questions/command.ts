/** The command that asks the same question. */

import type { Asked } from "../api/types";
import { commonFields, type Field, QUESTIONS } from "./catalogue";

/** `{preStop: 20}` is `--pre-stop=20`. */
function timerFlags(timers: unknown): string[] {
  const flag = (name: string) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return Object.entries(timers ?? {}).flatMap(([name, value]) => (value === null ? [] : `--${flag(name)}=${value}`));
}

export function shellQuoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function words({ flag, kind, placeholder = "" }: Field, value: unknown): string[] {
  const values = [value].flat().filter((it) => it !== undefined && it !== null && it !== false && it !== "");
  if (values.length === 0) return [];
  if (kind === "switch") return [flag];
  const texts = kind === "file" ? [placeholder] : values.map((it) => (kind === "seconds" ? `${it}s` : String(it)));
  return texts.flatMap((text) => (!flag ? [text] : text.startsWith("-") ? [`${flag}=${text}`] : [flag, text]));
}

/** `source` is the flags that name the cluster. Pasted text stands as the name of a file to save it in. */
export function commandLine({ question, body }: Asked, source: string[]): string {
  const fields = [...QUESTIONS[question].fields, ...commonFields(question)];
  const of = (isFlag: boolean) =>
    fields.filter((it) => Boolean(it.flag) === isFlag).flatMap((it) => words(it, body[it.name]));
  const [names, flags] = [of(false), [...of(true), ...timerFlags(body.timers), ...source]];
  const rest = names.some((name) => name.startsWith("-")) ? [...flags, "--", ...names] : [...names, ...flags];
  return ["whatif", question, ...rest].map(shellQuoted).join(" ");
}
