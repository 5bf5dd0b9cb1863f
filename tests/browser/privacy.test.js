// Nothing leaves the browser: the page asks for nothing but its own files, and its policy would stop it if it did.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { after } from "node:test";
import { fetchFromPageAndWorker, mainFlow, press } from "./flow.js";
import { dist, host, singleFile } from "./host.js";
import { cell, cells, eventually, link, open, pageTest } from "./support.js";

const site = await host();
/** Stands for the rest of the internet. */
const elsewhere = await host();
after(() => {
  site.close();
  elsewhere.close();
});

const uri = `${elsewhere.home}address.json`;
const markup = `<img src="${elsewhere.home}pixel"><script src="${elsewhere.home}script"></script>`;
const tempting = {
  title: markup,
  note: `${markup} ![pixel](${elsewhere.home}pixel)`,
  schema: JSON.stringify({ $id: elsewhere.home, description: markup, properties: { to: { $ref: uri } } }),
  payloads: JSON.stringify({ to: uri, [markup]: markup }),
};

for (const [name, address] of [
  ["hosted page", site.home],
  ["single file", singleFile],
]) {
  pageTest(
    `the ${name} asks only for its own files, whatever it is given`,
    async (page, context) => {
      site.requests.length = 0;
      const refusals = [];
      context.on(
        "console",
        (line) => /Content Security Policy/.test(line.text()) && refusals.push(line.text()),
      );
      await mainFlow(page, address, () => context.newPage());

      await open(page, address + new URL(link(tempting)).hash);
      await page.getByText("Ajar never fetches one").first().waitFor();
      await open(page, address + new URL(link({ ...tempting, resources: { [uri]: "true" } })).hash);
      await eventually(() => cells(page), ["pass reject"]);
      await cell(page, 0, 1).click();
      await page.locator(".inspector").getByText("<img src=").first().waitFor();
      await press(page, "Close the schema…");
      await page.locator("dialog .cm-content").waitFor();

      const files = address === singleFile ? [] : ["", ...readdirSync(dist, { recursive: true })];
      const own = files.map((file) => `GET ${new URL(file, site.home).pathname}`);
      const strays = site.requests.filter((request) => !own.includes(request));
      assert.deepEqual(
        { strays, elsewhere: elsewhere.requests, refusals },
        { strays: [], elsewhere: [], refusals: [] },
      );
    },
    { visits: [address], serviceWorkers: "allow" },
  );

  pageTest(
    `the policy of the ${name} blocks a request to another server, from the core's workers too`,
    async (page) => {
      await open(page, address);
      const attempt = (address) =>
        fetch(address, { mode: "no-cors" }).then(
          () => "sent",
          () => "blocked",
        );
      await eventually(() => page.workers().length, 2);
      for (const realm of [page, ...page.workers()]) {
        assert.equal(await realm.evaluate(attempt, elsewhere.home), "blocked");
      }
      const refused = await page.evaluate(async (address) => {
        const directives = [];
        addEventListener("securitypolicyviolation", (event) => directives.push(event.effectiveDirective));
        const add = (tag, fields) =>
          document.body.appendChild(Object.assign(document.createElement(tag), fields));
        add("img", { src: address });
        add("script", { src: address });
        add("iframe", { src: address });
        add("link", { rel: "stylesheet", href: address });
        add("form", { action: address }).submit();
        for (let tries = 0; directives.length < 5 && tries < 400; tries++)
          await new Promise((go) => setTimeout(go, 50));
        return directives.sort();
      }, elsewhere.home);
      assert.deepEqual(refused, ["form-action", "frame-src", "img-src", "script-src-elem", "style-src-elem"]);
      assert.deepEqual(elsewhere.requests, []);
    },
    { visits: [address, elsewhere.home] },
  );
}

pageTest(
  "without the policy, the same request arrives",
  async (page) => {
    await open(page, site.home);
    assert.deepEqual(await page.evaluate(fetchFromPageAndWorker, elsewhere.home), ["sent", "sent"]);
    assert.equal(elsewhere.requests.splice(0).length, 2);
  },
  { visits: [site.home, elsewhere.home], bypassCSP: true },
);
