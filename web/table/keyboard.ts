/** A cell, by its row's position among those that the table shows. */
export interface CellPosition {
  position: number;
  column: number;
}

/** Where a key of ARIA's grid pattern leads, or nothing for any other key. */
export function cellAfterKey(
  event: KeyboardEvent,
  from: CellPosition,
  last: CellPosition,
  page: number,
): CellPosition | undefined {
  const far = event.ctrlKey || event.metaKey ? Number.POSITIVE_INFINITY : 0;
  const steps: Record<string, [rows: number, columns: number]> = {
    ArrowUp: [-1, 0],
    ArrowDown: [1, 0],
    ArrowLeft: [0, -1],
    ArrowRight: [0, 1],
    PageUp: [-page, 0],
    PageDown: [page, 0],
    Home: [-far, -last.column],
    End: [far, last.column],
    Enter: [0, 0],
    " ": [0, 0],
  };
  const step = event.altKey ? undefined : steps[event.key];
  const within = (value: number, most: number): number => Math.max(0, Math.min(most, value));
  return (
    step && {
      position: within(from.position + step[0], last.position),
      column: within(from.column + step[1], last.column),
    }
  );
}
