/** The HTTP API. Every URL is relative, so the page works under any path. */

import type { Asked, Problem, Progress } from "./types";

export class Refusal extends Error {
  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}

export function problemOf(error: unknown): Problem {
  if (error instanceof Refusal) return error.problem;
  if (error instanceof SyntaxError) return { detail: "The server's reply could not be read." };
  return { detail: "The server cannot be reached. Is whatif serve still running?" };
}

async function accepted(response: Response): Promise<Response> {
  if (response.ok) return response;
  const problem: Partial<Problem> | null = await response.json().catch(() => null);
  const detail = problem?.detail ?? `The server answered ${response.status} ${response.statusText}.`;
  throw new Refusal({ ...problem, status: response.status, detail });
}

export async function get<T>(path: string): Promise<T> {
  return (await accepted(await fetch(path))).json();
}

export async function post<T>(path: string, body: Blob | object): Promise<T> {
  const isFile = body instanceof Blob;
  const response = await fetch(path, {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  });
  return (await accepted(response)).json();
}

/** The non-empty lines of a stream. A long line arrives in many chunks, and is joined once. */
export async function* lines(stream: ReadableStream<Uint8Array>): AsyncGenerator<string> {
  const reader = stream.getReader();
  const decoder = new TextDecoder();
  let open = "";
  for (;;) {
    const { done, value } = await reader.read();
    const [first = "", ...rest] = (done ? `${decoder.decode()}\n` : decoder.decode(value, { stream: true })).split(
      "\n",
    );
    open += first;
    for (const piece of rest) {
      if (open) yield open;
      open = piece;
    }
    if (done) return;
  }
}

/** Aborting the signal closes the connection, which stops the simulation. */
export async function askServer(
  { question, body }: Asked,
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
): Promise<unknown> {
  const headers = { "Content-Type": "application/json", Accept: "application/x-ndjson" };
  const request = { method: "POST", headers, body: JSON.stringify(body), signal };
  const response = await accepted(await fetch(`api/v1/${question}`, request));
  let answer: unknown;
  for await (const line of lines(response.body ?? new ReadableStream())) {
    const message: { progress?: Progress; problem?: Problem; answer?: unknown } = JSON.parse(line);
    if (message.problem) throw new Refusal(message.problem);
    if (message.progress) onProgress(message.progress);
    answer ??= message.answer;
  }
  if (!answer) throw new Refusal({ detail: "The server stopped before it had answered." });
  return answer;
}
