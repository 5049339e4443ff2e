/** The findings of a change, and why nodes turn a pod away. */

import type { Asked, Wire } from "../api/types";
import { groupBy } from "../cluster/collections";
import { count } from "../cluster/words";
import type { Move } from "../map/overlay";
import { Badge, type Tone } from "../parts/Icon";
import { Few, Fold } from "../parts/layout";
import { NodeLink, NodeLinks, pointing, pointingAtMoves } from "../parts/links";
import { ask, canAsk } from "../state/result";

export const TONES: Record<Wire["Finding"]["severity"] | Wire["CheckFinding"]["severity"], Tone> = {
  error: "bad",
  warning: "warn",
  info: "info",
  note: "info",
  good: "good",
};

export function Diagnosis({ diagnosis, first = 3 }: { diagnosis: Wire["Diagnosis"]; first?: number }) {
  const remarks = [diagnosis.nearestMiss ?? [], diagnosis.strandedGpus.slice(0, 3)].flat();
  return (
    <div class="reasons">
      {remarks.map(({ node, text }) => (
        <p key={node + text} class="remark">
          <NodeLink name={node} /> {text}
        </p>
      ))}
      <Few items={diagnosis.groups} first={first}>
        {({ nodes, text }) => (
          <p key={nodes[0]} class="reason" {...pointing(() => ({ nodes }))}>
            {nodes.length === 1 ? (
              <NodeLink name={nodes[0] ?? ""} quiet />
            ) : (
              <strong>{count(nodes.length, "node")}</strong>
            )}
            <span>{text}</span>
          </p>
        )}
      </Few>
    </div>
  );
}

/** kube-scheduler's own text, which people search for, folded away. */
export function SchedulerMessage({ text }: { text: string }) {
  return <Fold summary="In the scheduler's words">{() => <p class="quoted">{text}</p>}</Fold>;
}

const TRAFFIC: Asked = { question: "traffic", body: {} };

export function FindingText({ finding }: { finding: Wire["Finding"] }) {
  const { text, details, diagnosis } = finding;
  if (diagnosis?.groups.length) {
    return (
      <>
        {details.map((detail) => (
          <p key={detail}>{detail}</p>
        ))}
        <Diagnosis diagnosis={diagnosis} first={2} />
        <SchedulerMessage text={text} />
      </>
    );
  }
  return (
    <>
      <p>{text}</p>
      {details.map((detail) =>
        detail.startsWith("`whatif traffic`") && canAsk(TRAFFIC) ? (
          <button key={detail} type="button" class="link more" onClick={() => ask(TRAFFIC)}>
            See why, and the fix
          </button>
        ) : (
          <p key={detail} class="muted">
            {detail}
          </p>
        ),
      )}
    </>
  );
}

export function Findings({ findings, moves }: { findings: Wire["Finding"][]; moves: Move[] }) {
  const movesOf = ({ pods }: Wire["Finding"]) => {
    const named = new Set(pods);
    return moves.filter((move) => named.has(move.pod));
  };
  return (
    <>
      {[...groupBy(findings, (finding) => finding.label)].map(([label, group]) => (
        <div key={label} class="finding">
          <Badge tone={TONES[group[0]?.severity ?? "info"]} />
          <div>
            <Few items={group} first={3}>
              {(finding, i) => (
                <div key={i} class="finding-item" {...pointingAtMoves(() => movesOf(finding))}>
                  {(i === 0 || finding.subject) && (
                    <p>
                      <strong>{label}</strong> {finding.subject}
                    </p>
                  )}
                  <FindingText finding={finding} />
                </div>
              )}
            </Few>
          </div>
        </div>
      ))}
    </>
  );
}

export function Moves({ moves, showFrom }: { moves: Move[]; showFrom: boolean }) {
  return (
    <Few items={moves} first={6}>
      {(move, i) => (
        <div key={i} class="row move" {...pointingAtMoves(() => [move])}>
          <span class="clipped" title={move.pod}>
            {move.pod}
          </span>
          <span class="route">
            {showFrom && move.from && <NodeLink name={move.from} quiet />}
            <span class="muted">→</span>
            <NodeLink name={move.to ?? ""} quiet />
          </span>
        </div>
      )}
    </Few>
  );
}

export function NodeList({ label, names }: { label: string; names: string[] }) {
  if (names.length === 0) return null;
  return (
    <p>
      <span class="muted">{label}</span> <NodeLinks names={names} />
    </p>
  );
}
