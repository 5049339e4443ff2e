/** The detail of any result, with what every result has: added nodes, edits, warnings and its command. */

import { useEffect, useState } from "preact/hooks";
import type { Cluster } from "../cluster/cluster";
import { count } from "../cluster/words";
import { Icon } from "../parts/Icon";
import { Code, Fold, Section } from "../parts/layout";
import { commandLine } from "../questions/command";
import { ask, canAsk, type Result } from "../state/result";
import { saved, status } from "../state/source";
import { AddNodes, addedNodes } from "./AddNodes";
import { Apply, Objects } from "./Apply";
import { Audit } from "./Audit";
import { Change, Drain, Outage, Upgrade } from "./Change";
import { Check } from "./Check";
import { Consolidation } from "./Consolidation";
import { Fit } from "./Fit";
import { Scale } from "./Scale";
import { Traffic } from "./Traffic";
import { Volumes } from "./Volume";
import { acceptedCodes, Notes, OtherOrders, Unknowns } from "./Warnings";

function Detail({ last }: { last: Result }) {
  switch (last.question) {
    case "drain":
      return <Drain answer={last.answer} />;
    case "outage":
      return <Outage answer={last.answer} />;
    case "upgrade":
      return <Upgrade answer={last.answer} />;
    case "apply":
      return <Apply answer={last.answer} />;
    case "scale":
      return <Scale answer={last.answer} />;
    case "pending":
      return <Change answer={last.answer} />;
    case "fit":
      return <Fit answer={last.answer} />;
    case "consolidate":
      return <Consolidation answer={last.answer} />;
    case "audit":
      return <Audit answer={last.answer} />;
    case "volume":
      return <Volumes answer={last.answer} />;
    case "check":
      return <Check answer={last.answer} />;
    case "traffic":
      return <Traffic answer={last.answer} body={last.body} />;
  }
}

/** What was supposed for this answer, each with a button that takes it back. */
function Suppositions({ last }: { last: Result }) {
  const { question, body, answer } = last;
  const nodes = addedNodes(last);
  const [edits, accepted] = [answer.edits ?? [], acceptedCodes(last)];
  const chip = (text: string, changes: object) => {
    const fields = Object.entries({ ...body, ...changes }).filter(
      ([, value]) => value !== undefined && String(value) !== "",
    );
    const without = { question, body: Object.fromEntries(fields) };
    return (
      <span key={text} class="chip dashed">
        <span class="clipped" title={text}>
          {text}
        </span>
        {canAsk(without) && (
          <button type="button" aria-label={`Remove ${text}`} onClick={() => ask(without)}>
            <Icon name="close" />
          </button>
        )}
      </span>
    );
  };
  if (nodes.length + edits.length + accepted.length === 0 && body.seed === undefined) return null;
  return (
    <Section title="Supposing">
      <div class="quick">
        {nodes.map((text, i) => chip(`+ ${text}`, { addNodes: nodes.toSpliced(i, 1) }))}
        {edits.length > 0 && chip(count(edits.length, "edit"), { with: undefined })}
        {accepted.map((code, i) => chip(`${code} accepted`, { accept: accepted.toSpliced(i, 1) }))}
        {body.seed !== undefined && chip(`random order ${body.seed}`, { seed: undefined })}
      </div>
      {answer.autoNodes && <p>{answer.autoNodes.text}</p>}
      <Objects objects={edits} />
    </Section>
  );
}

export function ResultPanel({ last, cluster }: { last: Result; cluster: Cluster }) {
  const [isAdding, setAdding] = useState(false);
  useEffect(() => setAdding(false), [last]);
  const edits = [last.body.with ?? []].flat().join("\n---\n").trim();
  return (
    <>
      <div class="panel-body" key={last.question}>
        <Suppositions last={last} />
        <Unknowns last={last} />
        {last.answer.luck && (last.answer.luck.matters || "trials" in last.body) && (
          <OtherOrders orders={last.answer.luck} />
        )}
        <Detail last={last} />
        <Notes answer={last.answer} />
        {edits && <Fold summary="edits.yaml, for the command">{() => <Code text={edits} what="the edits" />}</Fold>}
      </div>
      <div class="panel-foot">
        {isAdding ? (
          <AddNodes last={last} cluster={cluster} onClose={() => setAdding(false)} />
        ) : (
          <>
            <Code text={commandLine(last, status.value?.flags ?? [])} what="the command" />
            {!saved.value && (
              <button type="button" class="button dashed" onClick={() => setAdding(true)}>
                <Icon name="plus" />
                Add nodes
              </button>
            )}
          </>
        )}
      </div>
    </>
  );
}
