import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { useFileDrop } from "../documents/file-drop.ts";

interface Props {
  label: string;
  /** Takes the text of a dropped file. */
  onText: (text: string) => void;
  children: ComponentChildren;
}

/** The frame of an editor. On a phone it is short until it is first typed in, so that the table is in view too. */
export function Pane({ label, onText, children }: Props): JSX.Element {
  const { over, handlers } = useFileDrop(onText, true);
  const [isUsed, setUsed] = useState(false);
  return (
    <section
      class="pane"
      aria-label={label}
      data-drop={over}
      data-used={isUsed}
      onFocusIn={({ target }) => target instanceof HTMLElement && target.isContentEditable && setUsed(true)}
      {...handlers}
    >
      {children}
    </section>
  );
}
