import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

interface Props {
  label: ComponentChildren;
  /** For a label that is only an icon. */
  name?: string;
  /** Rendered only while the menu is open. */
  children: (close: () => void) => ComponentChildren;
}

const MARGIN = 8;

/** Under the button, or above it where there is more room, and always inside the window. */
function place(panel: HTMLElement, button: HTMLElement): void {
  const { clientWidth, clientHeight } = document.documentElement;
  const { left, top, bottom } = button.getBoundingClientRect();
  panel.style.left = "0";
  const { offsetWidth: width, offsetHeight: height } = panel;
  const isAbove = bottom + height + MARGIN > clientHeight && top > clientHeight - bottom;
  const y = Math.min(isAbove ? top - height - 4 : bottom + 4, clientHeight - height - MARGIN);
  panel.style.left = `${Math.max(MARGIN, Math.min(left, clientWidth - width - MARGIN)) + scrollX}px`;
  panel.style.top = `${Math.max(MARGIN, y) + scrollY}px`;
}

/** A button with a popover under it. The browser handles Escape, focus and clicks outside. */
export function Menu({ label, name, children }: Props): JSX.Element {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const panel = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);

  // The panel has a size only once the browser has shown it, which is before the next frame.
  useLayoutEffect(() => {
    if (open)
      requestAnimationFrame(() => button.current && panel.current && place(panel.current, button.current));
  }, [open]);

  // Tabbing out must not leave the panel covering whatever has the focus.
  const closeOnLeaving = ({ relatedTarget: next }: FocusEvent): void => {
    if (next instanceof Node && next !== button.current && !panel.current?.contains(next))
      panel.current?.hidePopover();
  };

  return (
    <>
      <button type="button" ref={button} popovertarget={id} aria-label={name} title={name}>
        {label}
      </button>
      <div
        id={id}
        ref={panel}
        class="menu"
        popover="auto"
        onFocusOut={closeOnLeaving}
        onBeforeToggle={(event) => setOpen(event.newState === "open")}
      >
        {open && children(() => panel.current?.hidePopover())}
      </div>
    </>
  );
}

interface ItemProps {
  title: string;
  detail?: string;
  disabled?: boolean;
  onClick: () => void;
  close: () => void;
}

export function MenuItem({ title, detail, disabled, onClick, close }: ItemProps): JSX.Element {
  const choose = (): void => {
    close();
    onClick();
  };
  return (
    <button type="button" class="menu-item" disabled={disabled} onClick={choose}>
      {title}
      {detail && <small>{detail}</small>}
    </button>
  );
}
