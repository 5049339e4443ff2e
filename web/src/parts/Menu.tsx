import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

interface Props {
  label: string;
  face: ComponentChildren;
  class: string;
  align: "left" | "right";
  children: ComponentChildren;
}

/** A button that opens a list of buttons. A choice, Esc or a click elsewhere closes it. */
export function Menu({ label, face, class: style, align, children }: Props) {
  const [isOpen, setOpen] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!isOpen) return;
    const listening = new AbortController();
    const options = { signal: listening.signal };
    const isInside = (event: Event, selector: string) => {
      const element = event.target instanceof Element ? event.target.closest(selector) : null;
      return element !== null && root.current?.contains(element) === true;
    };
    const close = () => {
      setOpen(false);
      root.current?.querySelector("button")?.focus();
    };
    for (const type of ["pointerdown", "focusin"]) {
      addEventListener(type, (event) => isInside(event, ".menu") || setOpen(false), options);
    }
    addEventListener("click", (event) => isInside(event, ".menu-list button") && close(), options);
    const onKey = (event: KeyboardEvent) => {
      if (event.key !== "Escape") return;
      event.stopPropagation();
      close();
    };
    addEventListener("keydown", onKey, { ...options, capture: true });
    return () => listening.abort();
  }, [isOpen]);
  return (
    <div class="menu" ref={root}>
      <button type="button" class={style} title={label} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <span class="unseen">{label}</span>
        {face}
      </button>
      {isOpen && <div class={`menu-list ${align}`}>{children}</div>}
    </div>
  );
}
