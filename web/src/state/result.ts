/** The question that is being written, asked or answered. */

import { batch, signal } from "@preact/signals";
import { askServer, problemOf } from "../api/client";
import type { Answered, Asked, Body, Problem, Progress } from "../api/types";
import { edition, saved } from "./source";
import { pointedWorkload, setView, target } from "./view";

export type Result = Answered & {
  body: Body;
  /** Of the map, when it was asked. */
  edition: number;
};

/** The form that is open, with what it starts from. */
export const form = signal<Asked | null>(null);
export const running = signal<(Asked & { progress: Progress | null }) | null>(null);
export const result = signal<Result | null>(null);
export const failure = signal<(Asked & { problem: Problem }) | null>(null);
/** Where the timeline stands, in simulated seconds. Null is its end. */
export const playhead = signal<number | null>(null);
/** Which pod of a `fit` with several is on the map. */
export const part = signal(0);

let controller: AbortController | undefined;

export function canAsk(asked: Asked): boolean {
  return saved.value?.has(asked) ?? true;
}

export function stop(): void {
  controller?.abort();
  running.value = null;
}

function stopPointing(): void {
  target.value = null;
  pointedWorkload.value = null;
}

export function clear(): void {
  batch(() => {
    stop();
    stopPointing();
    form.value = null;
    result.value = null;
    failure.value = null;
  });
}

export function openForm(asked: Asked): void {
  batch(() => {
    if (result.peek()?.question === asked.question) stop();
    else clear();
    failure.value = null;
    form.value = asked;
  });
}

export async function ask(asked: Asked): Promise<void> {
  const { question, body } = asked;
  controller?.abort();
  controller = new AbortController();
  const { signal: aborted } = controller;
  const askedOf = edition.peek();
  batch(() => {
    // A rerun keeps the last answer in view, so that the map does not flash.
    if (result.peek()?.question !== question) result.value = null;
    if (form.peek()?.question !== question) form.value = null;
    failure.value = null;
    running.value = { question, body, progress: null };
  });
  const onProgress = (progress: Progress) => {
    if (!aborted.aborted) running.value = { question, body, progress };
  };
  try {
    const answer = await (saved.peek()?.answer(asked) ?? askServer(asked, aborted, onProgress));
    if (aborted.aborted) return;
    batch(() => {
      result.value = { question, body, answer, edition: askedOf } as Result;
      running.value = null;
      form.value = null;
      playhead.value = null;
      part.value = 0;
      stopPointing();
      setView({ node: "" });
    });
  } catch (error) {
    if (aborted.aborted) return;
    batch(() => {
      failure.value = { question, body, problem: problemOf(error) };
      running.value = null;
    });
  }
}

/** Asks the last question again, with these fields changed. One that is undefined is left out. */
export function rerun(changes: Body = {}): void {
  const last = result.peek();
  if (!last) return;
  const fields = Object.entries({ ...last.body, ...changes }).filter(([, value]) => value !== undefined);
  void ask({ question: last.question, body: Object.fromEntries(fields) });
}

/** The question's field that a problem is about, without any index or inner field. */
export function fieldAtFault(problem: Problem | undefined): string | undefined {
  return problem?.field?.split(/[.[]/)[0];
}
