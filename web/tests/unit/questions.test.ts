import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { whatif } from "../../scripts/programs.mjs";
import { lines } from "../../src/api/client";
import { keyOf } from "../../src/api/exported";
import { commonFields, isQuestion, QUESTIONS } from "../../src/questions/catalogue";
import { commandLine, shellQuoted } from "../../src/questions/command";
import { toBody, toValues } from "../../src/questions/values";
import { DEFAULT_VIEW, formatAddress, parseAddress } from "../../src/state/address";

const run = (...args: string[]) => execFileSync(whatif(), args, { encoding: "utf8", maxBuffer: 1 << 26 });

test("every field of every form is a field of the API and a flag of the command", () => {
  const { paths, components } = JSON.parse(run("serve", "--openapi"));
  for (const [question, { fields }] of Object.entries(QUESTIONS)) {
    const { $ref } = paths[`/api/v1/${question}`].post.requestBody.content["application/json"].schema;
    const known = Object.keys(components.schemas[$ref.split("/").at(-1)].properties);
    const flags = run(question, "--help").split(/[\s,[]+/);
    const unknown = [...fields, ...(isQuestion(question) ? commonFields(question) : [])].filter(
      ({ name, flag }) => !known.includes(name) || (flag && !flags.includes(flag)),
    );
    expect({ question, unknown }).toEqual({ question, unknown: [] });
  }
});

test.each(["plain", "a b", "it's", "$(id) `id` *", "", "a\nb", "~"])("a shell reads %j back unchanged", (word) => {
  expect(execFileSync("sh", ["-c", `printf %s ${shellQuoted(word)}`], { encoding: "utf8" })).toBe(word);
});

test("the command has the question's fields, then the source", () => {
  const body = { nodes: ["a", "b"], timeout: 90, disableEviction: true, gracePeriod: 0, addNodes: ["m5:2"], with: [] };
  expect(commandLine({ question: "drain", body }, ["--context", "my prod"])).toBe(
    "whatif drain a b --timeout 90s --grace-period 0 --disable-eviction --add-nodes m5:2 --context 'my prod'",
  );
  expect(commandLine({ question: "drain", body: { nodes: ["--force"] } }, ["--demo", "shop"])).toBe(
    "whatif drain --demo shop -- --force",
  );
});

test("a form gives back the request that it was opened with", () => {
  const { fields } = QUESTIONS.fit;
  const body = { cpu: "2", tolerations: ["spot", "gpu"], affinity: ["zone in (a,b)", "!spot"], addNodes: ["auto"] };
  expect(toBody(fields, toValues(fields, body), body)).toEqual(body);
  expect(
    toBody(QUESTIONS.upgrade.fields, { maxSurge: "25%", maxUnavailable: " 2 ", bootTime: "soon", pool: " " }),
  ).toEqual({ maxSurge: "25%", maxUnavailable: 2, bootTime: "soon" });
});

test("the URL holds the view and the question, but never a manifest", () => {
  const view = { ...DEFAULT_VIEW, mode: "3d", search: "a&b=#c" } as const;
  const asked = { question: "drain", body: { nodes: ["n 1"] } } as const;
  expect(parseAddress(`#${formatAddress(view, asked)}`)).toEqual({ view, asked, incomplete: false });
  expect(formatAddress(DEFAULT_VIEW, null)).toBe("");
  expect(formatAddress(DEFAULT_VIEW, { question: "apply", body: { manifest: "secret" } })).toBe("form=apply");
});

test("a damaged URL falls back to the defaults", () => {
  expect(parseAddress("#mode=4d&colour=%&ask=constructor")).toMatchObject({ view: DEFAULT_VIEW, asked: null });
  expect(parseAddress("#ask=drain&with=[1")).toMatchObject({
    asked: { question: "drain", body: {} },
    incomplete: true,
  });
});

test("a saved answer is found whatever the order of its fields", () => {
  const key = (body: Record<string, string>) => keyOf({ question: "fit", body });
  expect(key({ cpu: "1", memory: "2" })).toBe(key({ memory: "2", cpu: "1" }));
  expect(key({ cpu: "1", memory: "2" })).not.toBe(key({ cpu: "2", memory: "1" }));
});

test.each([1, 2, 5, 100])("lines are read from chunks of %i bytes", async (size) => {
  const bytes = new TextEncoder().encode("one ×\n\ntwo\nlast");
  const stream = new ReadableStream({
    start(controller) {
      for (let at = 0; at < bytes.length; at += size) controller.enqueue(bytes.slice(at, at + size));
      controller.close();
    },
  });
  const read = [];
  for await (const line of lines(stream)) read.push(line);
  expect(read).toEqual(["one ×", "two", "last"]);
});
