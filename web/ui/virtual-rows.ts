import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from "@tanstack/virtual-core";
import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** Which of `count` rows of one height are in view in a scrolling element that starts with a sticky header. */
export function useVirtualRows(
  scroller: RefObject<HTMLElement | null>,
  count: number,
  height: number,
  header: number,
): Virtualizer<HTMLElement, HTMLElement> {
  const [, render] = useState({});
  const options = {
    count,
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
  return virtualizer;
}
