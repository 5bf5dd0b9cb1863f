import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

interface Props {
  label: ComponentChildren;
  /** Rendered only while the menu is open. */
  children: (close: () => void) => ComponentChildren;
}

const MARGIN = 8;

/** A button with a popover under it. The browser handles Escape, focus and clicks outside. */
export function Menu({ label, children }: Props): JSX.Element {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const panel = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);

  useLayoutEffect(() => {
    if (!open || !button.current || !panel.current) return;
    const { left, bottom } = button.current.getBoundingClientRect();
    const furthest = document.documentElement.clientWidth - panel.current.offsetWidth - MARGIN;
    panel.current.style.left = `${Math.max(MARGIN, Math.min(left, furthest)) + scrollX}px`;
    panel.current.style.top = `${bottom + 4 + scrollY}px`;
  }, [open]);

  return (
    <>
      <button type="button" ref={button} popovertarget={id}>
        {label}
      </button>
      <div
        id={id}
        ref={panel}
        class="menu"
        popover="auto"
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
