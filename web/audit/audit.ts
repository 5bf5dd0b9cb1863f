// Keeps the audit in step with the schema.

import { computed, effect, signal } from "@preact/signals";
import type { Audit, Scenario } from "../core/types.ts";
import { backgroundWorker, WorkerStopped } from "../core/workers.ts";
import { sameSchema, scenario, sourceOf } from "../scenario/scenario.ts";

/** The audit waits for a pause in typing, which keeps half-written keywords from being flagged. */
const PAUSE_MILLISECONDS = 150;

export interface Audited extends Audit {
  scenario: Scenario;
  /** The worker crashed on this schema. */
  failed: boolean;
}

export const audit = signal<Audited | null>(null);

/** The audit, unless it is that of an earlier schema. */
export const currentAudit = computed((): Audited | null =>
  audit.value && sameSchema(audit.value.scenario, scenario.value) ? audit.value : null,
);

let timer: ReturnType<typeof setTimeout> | undefined;
let busy = false;

export function startAudit(): void {
  let previous: Scenario | undefined;
  effect(() => {
    if (previous && sameSchema(previous, scenario.value)) return;
    previous = scenario.value;
    if (busy) backgroundWorker.replaceIfStuck();
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE_MILLISECONDS);
  });
}

async function refresh(): Promise<void> {
  if (busy) return;
  busy = true;
  while (!currentAudit.peek()) {
    const target = scenario.peek();
    try {
      audit.value = {
        ...(await backgroundWorker.call("audit", (api) => api.audit(sourceOf(target)))),
        scenario: target,
        failed: false,
      };
    } catch (error) {
      if (!(error instanceof WorkerStopped))
        audit.value = { findings: [], objects: [], scenario: target, failed: true };
    }
  }
  busy = false;
}
