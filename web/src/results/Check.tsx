import type { AnswerOf } from "../api/types";
import { capitalised, number } from "../cluster/words";
import { Badge } from "../parts/Icon";
import { Few, Figures, Section } from "../parts/layout";
import { pointingAtWorkload } from "../parts/links";
import { TONES } from "./Findings";

export function Check({ answer }: { answer: AnswerOf<"check"> }) {
  const { findings, verified, notChecked, distributions } = answer;
  const total = (severity: string) => number(findings.filter((finding) => finding.severity === severity).length);
  return (
    <>
      <Figures
        figures={[
          [total("error"), "errors"],
          [total("warning"), "warnings"],
          [number(verified), "selectors verified"],
        ]}
      />
      {findings.length > 0 && (
        <Section title="Findings">
          <Few items={findings} first={12}>
            {({ rule, severity, object, line, template, message, fix }, i) => (
              <div key={i} class="finding" {...pointingAtWorkload(object)}>
                <Badge tone={TONES[severity]} />
                <div>
                  <strong>{object}</strong>
                  <p>{message}</p>
                  <p class="muted">Fix: {fix}</p>
                  <p class="muted">
                    <span class="pill">{rule}</span> {[line && `line ${line}`, template].filter(Boolean).join(" · ")}
                  </p>
                </div>
              </div>
            )}
          </Few>
        </Section>
      )}
      {notChecked.length > 0 && (
        <Section title="Not checked">
          <Few items={notChecked}>
            {({ object, why }, i) => (
              <p key={i}>
                <strong>{object}</strong> <span class="muted">{capitalised(why)}</span>
              </p>
            )}
          </Few>
        </Section>
      )}
      {distributions.length > 0 && (
        <Section title="Replicas by zone">
          <Few items={distributions} first={5}>
            {({ workload, zones, pending }, i) => (
              <div key={i} class="row" {...pointingAtWorkload(workload)}>
                <span class="clipped">{workload}</span>
                <span class="muted">
                  {zones.map((zone) => zone.pods).join(" / ")}
                  {pending > 0 && ` · ${pending} pending`}
                </span>
              </div>
            )}
          </Few>
        </Section>
      )}
    </>
  );
}
