/** The pieces that the panel is made of. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { number } from "../cluster/words";
import { Icon } from "./Icon";

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="section">
      <div class="section-head">
        <h3>{title}</h3>
        {aside != null && <span class="muted">{aside}</span>}
      </div>
      {children}
    </section>
  );
}

/** A list that shows its first items, and the rest on request. */
export function Few<T>({
  items,
  first = 8,
  children,
}: {
  items: T[];
  first?: number;
  children: (item: T, index: number) => ComponentChildren;
}) {
  const [most, setMost] = useState(first);
  // A button in place of one last item would save nothing.
  const shown = items.length === most + 1 ? items : items.slice(0, most);
  const left = items.length - shown.length;
  return (
    <>
      {shown.map(children)}
      {left > 0 && (
        <button type="button" class="link more" onClick={() => setMost(most + 100)}>
          {left > 100 ? `Show 100 more of ${number(left)}` : `Show ${left} more`}
        </button>
      )}
    </>
  );
}

/** Its content is built only once it is opened. */
export function Fold({
  summary,
  open = false,
  children,
}: {
  summary: ComponentChildren;
  open?: boolean;
  children: () => ComponentChildren;
}) {
  const [isOpen, setOpen] = useState(open);
  return (
    <details class="fold" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name="down" />
        {summary}
      </summary>
      {isOpen && <div class="fold-body">{children()}</div>}
    </details>
  );
}

export function Meter({ share, colour }: { share: number; colour?: number | undefined }) {
  const tone = colour !== undefined ? `pod-${colour}` : share >= 0.9 ? "high" : "";
  return (
    <span class="meter">
      <span class={tone} style={{ width: `${Math.min(share, 1) * 100}%` }} />
    </span>
  );
}

export function Swatch({ colour }: { colour: number | undefined }) {
  return <span class={`swatch pod-${colour ?? 0}`} />;
}

/** Pairs of a name and a value. Those with no value are left out. */
export function Facts({ facts }: { facts: [string, ComponentChildren][] }) {
  return (
    <dl class="facts">
      {facts
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function Figures({ figures }: { figures: [value: string, name: string][] }) {
  return (
    <div class="figures">
      {figures.map(([value, name]) => (
        <div key={name}>
          <strong>{value}</strong> <span class="muted">{name}</span>
        </div>
      ))}
    </div>
  );
}

export function Code({ text, what }: { text: string; what: string }) {
  const [copied, setCopied] = useState<string | null>(null);
  const copy = (button: HTMLElement) => {
    // The clipboard exists only on a secure origin. Elsewhere, leave the text selected.
    const select = () => getSelection()?.selectAllChildren(button.previousElementSibling ?? button);
    if (navigator.clipboard) navigator.clipboard.writeText(text).then(() => setCopied(text), select);
    else select();
  };
  const label = copied === text ? "Copied" : `Copy ${what}`;
  return (
    <div class="code">
      <code>{text.split(/((?<= )--?[a-z-]+)/).map((piece, i) => (i % 2 ? <span key={i}>{piece}</span> : piece))}</code>
      <button
        type="button"
        class="button square quiet"
        aria-label={label}
        title={label}
        onClick={(event) => copy(event.currentTarget)}
      >
        <Icon name={copied === text ? "tick" : "copy"} />
      </button>
    </div>
  );
}
