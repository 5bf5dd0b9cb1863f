// The hosted page without a network, and across releases.

import assert from "node:assert/strict";
import { after } from "node:test";
import { mainFlow, press, retype, text } from "./flow.js";
import { host, release } from "./host.js";
import { eventually, open, pageTest, settled, textOf } from "./support.js";

// The first leaves nothing to the browser's own cache. The second lets it keep the page, as GitHub Pages does.
const plain = await host({ "cache-control": "no-store" });
const caching = await host({ "cache-control": "max-age=600" });
after(() => {
  plain.close();
  caching.close();
});

const options = { visits: [plain.home, caching.home], serviceWorkers: "allow" };
const kept = (page) =>
  eventually(() => page.evaluate(() => navigator.serviceWorker.controller?.state), "activated");
const script = (page) => page.locator("script[src]").getAttribute("src");
const cacheNames = (page) => page.evaluate(() => caches.keys());

pageTest(
  "after one visit, everything works with the host gone",
  async (page, context) => {
    await open(page, plain.home);
    await kept(page);
    await page.close();

    plain.outage = "dropped";
    await mainFlow(await context.newPage(), plain.home, () => context.newPage());
    for (const outage of [503, "silent"]) {
      plain.outage = outage;
      await open(await context.newPage(), `${plain.home}index.html?from=chat`);
    }
  },
  options,
);

pageTest(
  "a new release shows on the next load, and an open tab keeps its work and its chunks",
  async (old, context) => {
    await open(old, caching.home);
    await kept(old);
    await retype(old, "Payloads", '{"city": "mine"}');
    await old.evaluate(async () => {
      await caches.open("another site's");
      navigator.serviceWorker.addEventListener("controllerchange", () =>
        Object.assign(window, { outlived: true }),
      );
    });
    const [first] = await cacheNames(old);

    // Another way of spelling hashes gives every file a new name.
    caching.folder = await release({ output: { hashCharacters: "hex" } });
    const recent = await context.newPage();
    await open(recent, caching.home);
    const second = await script(recent);
    assert.notEqual(second, await script(old));
    await eventually(() => old.evaluate(() => window.outlived), true);
    await kept(recent);

    caching.outage = "dropped";
    await (await context.newCDPSession(old)).send("Network.clearBrowserCache");
    await recent.reload();
    await settled(recent);
    assert.equal(await script(recent), second);

    await old.bringToFront();
    await press(old, "Close the schema…");
    await eventually(() => text(old, "dialog .cm-content"), /additionalProperties/);
    assert.equal(await textOf(old, "Payloads"), '{"city": "mine"}');
    assert.equal(await old.evaluate(() => window.outlived), true);

    const all = await cacheNames(old);
    assert.equal(all.length, 3);
    await old.close();
    await recent.reload();
    await eventually(
      () => cacheNames(recent),
      all.filter((name) => name !== first),
    );
  },
  options,
);
