// Orders pieces of data so that gzip, which looks back only 32 kB, finds in each what it has just seen.

/** How far back a piece counts as seen, and the length of the runs of bytes by which pieces are compared. */
const WINDOW_BYTES = 28_000;
const RUN_BYTES = 6;

interface Piece {
  index: number;
  length: number;
  /** Those that another piece has too. */
  runs: Run[];
  /** The weight of all those runs, and of the ones in the window. */
  weight: number;
  seen: number;
}

interface Run {
  pieces: Piece[];
  /** How many of its pieces are in the window. */
  count: number;
}

/** A common run is soon in the window again whatever the order, so it counts for less. */
const weightOf = (run: Run): number => 1 / Math.sqrt(run.pieces.length);

function compared(data: Buffer[]): Piece[] {
  const runs = new Map<number, Run>();
  const pieces = data.map((bytes, index) => {
    const piece: Piece = { index, length: bytes.length, runs: [], weight: 0, seen: 0 };
    for (let at = 0; at + RUN_BYTES <= bytes.length; at++) {
      const key = bytes.readUIntBE(at, RUN_BYTES);
      const run = runs.get(key) ?? { pieces: [], count: 0 };
      runs.set(key, run);
      if (run.pieces.at(-1) !== piece) run.pieces.push(piece);
    }
    return piece;
  });
  for (const run of runs.values()) {
    if (run.pieces.length === 1) continue;
    for (const piece of run.pieces) {
      piece.runs.push(run);
      piece.weight += weightOf(run);
    }
  }
  return pieces;
}

/** Moves a piece into the window, or out of it. */
function slide(piece: Piece, step: 1 | -1): void {
  for (const run of piece.runs) {
    const wasSeen = run.count > 0;
    run.count += step;
    if (wasSeen === run.count > 0) continue;
    for (const other of run.pieces) other.seen += step * weightOf(run);
  }
}

/** The pieces' indexes. Each next one is that with the largest share of its runs in the window. */
export function bySimilarity(data: Buffer[]): number[] {
  const waiting = compared(data);
  const share = (piece: Piece): number => (piece.weight ? piece.seen / piece.weight : 0);
  const order: number[] = [];
  const window: Piece[] = [];
  let windowBytes = 0;
  while (waiting.length > 0) {
    const next = waiting.reduce((best, piece) => (share(piece) > share(best) ? piece : best));
    waiting.splice(waiting.indexOf(next), 1);
    order.push(next.index);
    window.push(next);
    slide(next, 1);
    windowBytes += next.length;
    while (window[0] && windowBytes - window[0].length > WINDOW_BYTES) {
      windowBytes -= window[0].length;
      slide(window[0], -1);
      window.shift();
    }
  }
  return order;
}
