import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from "@tanstack/virtual-core";
import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** Firefox lays out nothing taller than about 17 million pixels. Past this many rows, each pixel scrolls by more. */
const MOST_SLOTS = 250_000;

export interface VirtualRows {
  /** The rows to draw. */
  positions: number[];
  /** The room to leave for the rest, in rows. */
  above: number;
  below: number;
  /** The first row in view, and how many follow it there. */
  top: number;
  inView: number;
  scrollTo: (position: number, align?: "start" | "auto") => void;
}

/** Which of `count` rows of one height are in view in a scrolling element that starts with a sticky header. */
export function useVirtualRows(
  scroller: RefObject<HTMLElement | null>,
  count: number,
  height: number,
  header: number,
): VirtualRows {
  const [, render] = useState({});
  const slots = Math.min(count, MOST_SLOTS);
  const options = {
    count: slots,
    estimateSize: () => height,
    scrollMargin: header,
    scrollPaddingStart: header,
    overscan: 8,
    initialRect: { width: 0, height: 12 * height },
    getScrollElement: () => scroller.current,
    onChange: () => render({}),
    scrollToFn: elementScroll,
    observeElementRect,
    observeElementOffset,
  };
  const [virtualizer] = useState(() => new Virtualizer<HTMLElement, HTMLElement>(options));
  virtualizer.setOptions(options);
  useLayoutEffect(() => virtualizer._didMount(), [virtualizer]);
  useLayoutEffect(() => virtualizer._willUpdate());

  const drawn = virtualizer.getVirtualIndexes();
  const { startIndex = 0, endIndex = 0 } = virtualizer.range ?? {};
  const inView = endIndex - startIndex;
  // The rows that have no slot are skipped evenly on the way down: none at the top, and all at the bottom.
  const skipped = Math.round((count - slots) * (startIndex / Math.max(1, slots - 1 - inView)));
  const scrollTo = (position: number, align: "start" | "auto" = "auto"): void => {
    const slot = position - skipped;
    if (count === slots) virtualizer.scrollToIndex(position, { align });
    else if (slot <= startIndex || slot >= endIndex) {
      const share = (position - inView / 2) / (count - 1 - inView);
      virtualizer.scrollToOffset(
        Math.round(share * (slots - 1 - inView)) * height + (share >= 1 ? height : 0),
      );
    }
  };
  return {
    positions: drawn.map((slot) => slot + skipped),
    above: drawn[0] ?? 0,
    below: slots - 1 - (drawn.at(-1) ?? -1),
    top: startIndex + skipped,
    inView,
    scrollTo,
  };
}
