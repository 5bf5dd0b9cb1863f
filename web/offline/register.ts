// Has the browser keep the hosted page for offline use.

import { effect } from "@preact/signals";
import { results } from "../results/results.ts";

/** Registers the service worker after the first table is shown, so that fetching the rest of the release does not hold that up. */
export function startOffline(): void {
  if (import.meta.env.MODE !== "production") return;
  const stop = effect(() => {
    if (!results.value) return;
    queueMicrotask(stop);
    // Insecure origins, sandboxed frames and some private windows allow no service worker. Ajar works without.
    register().catch(() => {});
  });
}

async function register(): Promise<void> {
  await navigator.serviceWorker.register("./service-worker.js");
}
