import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from "@tanstack/virtual-core";
import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** Firefox lays out nothing taller than about 17 million pixels. Past this many rows, the scroll bar skips some. */
const MAX_SLOTS = 100_000;
/** More rows than any window shows. Scrolling by fewer than this never skips a row. */
const NEAR = 200;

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
  const slots = Math.min(count, MAX_SLOTS);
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
  const spare = count - slots;
  const evenly = (index: number, all: number): number =>
    Math.round(spare * Math.min(1, Math.max(0, (index - NEAR) / (all - 3 * NEAR))));

  // The rows that have no slot are skipped when the scroll bar jumps: none at the top, and all at the bottom.
  const [place] = useState({ startIndex, spare, skipped: 0, aim: { slot: 0, skipped: 0 } });
  const isAtAnEnd = startIndex < NEAR / 2 || startIndex > slots - NEAR;
  if (isAtAnEnd || spare !== place.spare || Math.abs(startIndex - place.startIndex) > NEAR) {
    const isAimedAt = !isAtAnEnd && Math.abs(startIndex - place.aim.slot) < NEAR;
    place.skipped = isAimedAt ? Math.min(spare, place.aim.skipped) : evenly(startIndex, slots);
  }
  Object.assign(place, { startIndex, spare });
  const { skipped } = place;
  const scrollTo = (position: number, align: "start" | "auto" = "auto"): void => {
    const isNear = Math.abs(position - skipped - startIndex) < NEAR;
    const skips = isNear ? skipped : evenly(position, count);
    place.aim = { slot: position - skips, skipped: skips };
    if (Math.abs(place.aim.slot - startIndex) < NEAR) place.skipped = skips;
    virtualizer.scrollToIndex(place.aim.slot, { align });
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
