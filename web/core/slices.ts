// The core cannot be interrupted, so it is handed its work in slices.

const FIRST_BYTES = 1024;
const MAX_BYTES = 1024 * 1024;
const MAX_GROWTH = 100;
const SLICE_MILLISECONDS = 10;
export const TURN_MILLISECONDS = 40;

/** Works until all is done or the deadline has passed, and returns the share that is done. */
export function workInSlices(advance: (bytes: number) => number, deadline: number): number {
  // How long a row takes is not known, so the slices start small and follow the pace.
  for (let bytes = FIRST_BYTES, start = performance.now(); ; ) {
    const done = advance(bytes);
    const now = performance.now();
    if (done === 1 || now > deadline) return done;
    const growth = Math.min(MAX_GROWTH, SLICE_MILLISECONDS / (now - start));
    [bytes, start] = [Math.ceil(Math.min(growth * bytes, MAX_BYTES)), now];
  }
}
