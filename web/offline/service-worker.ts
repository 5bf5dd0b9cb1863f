// Keeps a whole release for when there is no network.
//
// The page comes from the network whenever it can, so a new release shows on the next load and nothing is ever
// reloaded. Each release has a cache of its own, which stays for as long as another tab might need its chunks.

/// <reference lib="webworker" />

import { cacheNames, clientsClaim, setCacheNameDetails, type WorkboxPlugin } from "workbox-core";
import { PrecacheController, type PrecacheEntry, PrecacheFallbackPlugin } from "workbox-precaching";
import { registerRoute } from "workbox-routing";
import { NetworkOnly } from "workbox-strategies";

declare const self: ServiceWorkerGlobalScope;

const PAGE = "index.html";
const PREFIX = "ajar";
/** How long the page waits for a poor network before the kept release is shown. */
const NETWORK_TIMEOUT_SECONDS = 2;

const { scope } = self.registration;
const files = self.__WB_MANIFEST as PrecacheEntry[];

// Every other file is named by its hash, and so changes the page when it changes.
setCacheNameDetails({ prefix: PREFIX, precache: files.find(({ url }) => url === PAGE)?.revision ?? "" });
const release = new PrecacheController();
release.precache(files);

void self.skipWaiting();
clientsClaim();

const freshPage: WorkboxPlugin = {
  // The browser's own cache may hold the page of a release whose files are gone.
  requestWillFetch: async ({ request }) => new Request(request, { cache: "no-cache" }),
  async fetchDidSucceed({ response }) {
    if (response.status >= 500) throw new Error(`The host answered ${response.status}.`);
    return response;
  },
  handlerDidComplete: ({ event }) => forgetEarlierReleases((event as FetchEvent).resultingClientId),
};

registerRoute(
  ({ request, url }) =>
    request.mode === "navigate" && [scope, scope + PAGE].includes(url.origin + url.pathname),
  new NetworkOnly({
    networkTimeoutSeconds: NETWORK_TIMEOUT_SECONDS,
    plugins: [freshPage, new PrecacheFallbackPlugin({ fallbackURL: PAGE, precacheController: release })],
  }),
);

// From any release's cache, for a tab that is older than this worker.
registerRoute(
  ({ url }) => url.href.startsWith(`${scope}assets/`),
  async ({ request }) => (await caches.match(request, { ignoreVary: true })) ?? fetch(request),
);

/** A tab that has only just opened needs no earlier release, so they can go when it is the only one. */
async function forgetEarlierReleases(newTab: string): Promise<void> {
  // On a reload, this waits until the new page has taken the old one's place.
  await self.clients.get(newTab);
  const tabs = await self.clients.matchAll({ includeUncontrolled: true });
  if (tabs.some(({ id, url }) => id !== newTab && url.startsWith(scope))) return;
  // Caches are listed oldest first, and a later one is that of a release on its way in. Other sites may share the origin.
  const names = await caches.keys();
  const earlier = names.slice(0, Math.max(0, names.indexOf(cacheNames.precache)));
  const ours = earlier.filter((name) => name.startsWith(`${PREFIX}-`) && name.endsWith(`-${scope}`));
  if (!self.registration.installing) await Promise.all(ours.map((name) => caches.delete(name)));
}
