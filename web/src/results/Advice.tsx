/** Remedies, each of which was simulated, and can be tried on the map. */

import type { Wire } from "../api/types";
import { capitalised, count } from "../cluster/words";
import { Code, Fold, Section } from "../parts/layout";
import { ask, canAsk, result } from "../state/result";

function Remedy({ remedy }: { remedy: Wire["Remedy"] }) {
  const { steps, headline, sideEffects, patch, fields } = remedy;
  const last = result.value;
  const asked = last && { question: last.question, body: { ...last.body, ...fields } };
  const commands = steps.flatMap((step) => step.command ?? []);
  return (
    <div class="remedy">
      <ol class={steps.length > 1 ? "steps" : "steps single"}>
        {steps.map(({ text, sideEffect }) => (
          <li key={text}>
            {capitalised(text)}
            {sideEffect && <p class="muted">{capitalised(sideEffect)}</p>}
          </li>
        ))}
      </ol>
      <p class="muted">{[`Then: ${headline}`, ...sideEffects.map(capitalised)].join(" ")}</p>
      <div class="remedy-foot">
        {patch && (
          <Fold summary="Patch">
            {() => (
              <>
                {commands.length > 0 && <Code text={commands.join("\n")} what="the commands" />}
                <Code text={patch.trim()} what="the patch" />
              </>
            )}
          </Fold>
        )}
        {asked && canAsk(asked) && (
          <button type="button" class="button small primary" onClick={() => ask(asked)}>
            Try it
          </button>
        )}
      </div>
    </div>
  );
}

export function Advice({ advice }: { advice: Wire["Advice"] | null | undefined }) {
  if (!advice) return null;
  const { summary, remedies, closest } = advice;
  const [first = closest, ...others] = remedies;
  return (
    <Section title={remedies.length > 0 ? "What would fix it" : "No fix was found"} aside="simulated">
      {remedies.length === 0 && <p class="muted">{summary}</p>}
      {first && <Remedy remedy={first} />}
      {others.length > 0 && (
        <Fold summary={count(others.length, "other way")}>
          {() => others.map((remedy, i) => <Remedy key={i} remedy={remedy} />)}
        </Fold>
      )}
    </Section>
  );
}
