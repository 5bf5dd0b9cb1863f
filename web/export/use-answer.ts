import { useEffect, useState } from "preact/hooks";
import { WorkerStopped } from "../core/workers.ts";

/** A question is asked again only after a pause in typing. */
const PAUSE_MILLISECONDS = 120;

export interface Answered<Value> {
  /** The latest answer, which may be to an earlier question. */
  value?: Value;
  stale: boolean;
  failed: boolean;
}

/** The answer to a slow question, asked again whenever one of `inputs` changes. */
export function useAnswer<Value>(ask: () => Promise<Value>, inputs: unknown[]): Answered<Value> {
  const [last, setLast] = useState<{ value?: Value; inputs: unknown[]; failed: boolean }>();
  useEffect(() => {
    let isWanted = true;
    const run = (): void => {
      ask().then(
        (value) => isWanted && setLast({ value, inputs, failed: false }),
        (error) => isWanted && (error instanceof WorkerStopped ? run() : setLast({ inputs, failed: true })),
      );
    };
    const timer = setTimeout(run, last ? PAUSE_MILLISECONDS : 0);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, inputs);
  const stale = !last?.inputs.every((input, index) => input === inputs[index]);
  return { value: last?.value, stale, failed: last?.failed ?? false };
}
