/** The view and the question, as the fragment of the URL. A fragment is never sent to a server. */

import type { Asked, Body } from "../api/types";
import type { ColourBy } from "../cluster/colouring";
import { isQuestion } from "../questions/catalogue";

export interface View {
  mode: "2d" | "3d" | "table";
  size: string;
  group: string;
  colour: ColourBy;
  search: string;
  /** The node whose details are open. */
  node: string;
  /** The pinned workload. */
  pin: string;
}

export interface Address {
  view: View;
  asked: Asked | null;
  /** Part of the question was left out, so the link opens its form. */
  incomplete: boolean;
}

export const DEFAULT_VIEW: View = {
  mode: "2d",
  size: "cpu",
  group: "zone",
  colour: "namespace",
  search: "",
  node: "",
  pin: "",
};

export function formatAddress(view: View, asked: Asked | null): string {
  const changed = Object.entries(view).filter(([key, value]) => value !== DEFAULT_VIEW[key as keyof View]);
  const parameters = new URLSearchParams(changed);
  if (asked) {
    // A manifest may hold passwords, which must not end up in the history or in a shared link.
    const { manifest, ...body } = asked.body;
    parameters.set(manifest ? "form" : "ask", asked.question);
    if (Object.keys(body).length > 0) parameters.set("with", JSON.stringify(body));
  }
  return parameters.toString();
}

function parseBody(text: string | null): Body | null {
  try {
    const body: unknown = JSON.parse(text ?? "{}");
    return body !== null && typeof body === "object" && !Array.isArray(body) ? (body as Body) : null;
  } catch {
    return null;
  }
}

/** What it does not understand takes its default. */
export function parseAddress(fragment: string): Address {
  const parameters = new URLSearchParams(fragment.replace(/^#/, ""));
  const text = (key: keyof View) => parameters.get(key) ?? DEFAULT_VIEW[key];
  const oneOf = <T extends string>(key: keyof View, ...choices: [T, ...T[]]) =>
    choices.find((choice) => choice === text(key)) ?? choices[0];
  const view: View = {
    mode: oneOf("mode", "2d", "3d", "table"),
    size: text("size"),
    group: text("group"),
    colour: oneOf("colour", "namespace", "workload", "qos"),
    search: text("search"),
    node: text("node"),
    pin: text("pin"),
  };
  const question = parameters.get("ask") ?? parameters.get("form") ?? "";
  const body = parseBody(parameters.get("with"));
  const asked = isQuestion(question) ? { question, body: body ?? {} } : null;
  return { view, asked, incomplete: !parameters.has("ask") || !body };
}
