// Input that is too large or too much work, and a worker that crashes.

import assert from "node:assert/strict";
import { mkdtemp, rm, truncate, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deflateRawSync } from "node:zlib";
import { ALIASES, EXPLOSIVE } from "../command/explosive.js";
import { cell, cells, eventually, home, link, open, pageTest, paste, settled, textOf } from "./support.js";

const MB = 2 ** 20;
const columns = [{ keys: "closed", types: "strict" }];

for (const { name, schema, payloads, verdict, says } of EXPLOSIVE) {
  pageTest(`the table, the audit and the exports end on ${name}`, async (page) => {
    await open(page, link({ schema, payloads, columns }));
    await cell(page, 0, 0).click();
    await page.locator(".inspector").getByText(says).first().waitFor();
    await page.reload();
    await eventually(() => cells(page), [verdict]);
    await page.getByRole("tab", { name: /^Audit/ }).click();
    await page.locator('.audit[aria-busy="false"] .findings li').first().waitFor();
    await page.getByRole("tab", { name: "Export" }).click();
    for (const target of ["openai", "zod"]) {
      await page.locator(`input[name="target"][value="${target}"]`).check();
      await page
        .locator('.export[aria-busy="false"]')
        .getByRole("button", { name: "Copy", exact: true })
        .waitFor();
    }
    assert.equal(await page.getByText("The validator stopped.").count(), 0);
    assert.equal((await textOf(page, "Payloads")).slice(0, 50), payloads.slice(0, 50));
  });
}

pageTest("a text, file or link past its limit says which, and leaves the user's text", async (page) => {
  await open(page, link({ schema: ALIASES, payloads: "[1]", columns }));
  await page
    .locator(".schema-errors")
    .getByText(/YAML aliases/)
    .waitFor();
  await paste(page, "Schema", "{}");
  const deep = "[".repeat(201) + "]".repeat(201);
  await paste(page, "Payloads", deep);
  await eventually(() => cells(page), ["unreadable"]);
  await cell(page, 0, 0).click();
  await page.getByText("limit of 200 levels").first().waitFor();

  const folder = await mkdtemp(join(tmpdir(), "ajar-"));
  for (const [name, megabytes] of Object.entries({ Schema: 16, Payloads: 256 })) {
    const file = join(folder, name);
    await writeFile(file, "");
    await truncate(file, megabytes * MB + 1);
    const [chooser] = await Promise.all([
      page.waitForEvent("filechooser"),
      page.getByRole("region", { name }).getByRole("button", { name: "Open file" }).click(),
    ]);
    await chooser.setFiles(file);
    await page.getByText(`The text is past the limit of ${megabytes} MB.`).waitFor();
  }
  await rm(folder, { recursive: true });
  await page.goto(link({ schema: "{}", payloads: " ".repeat(16 * MB) }));
  await page.getByText("This link unpacks to more than the limit of 16 MB.").waitFor();
  assert.deepEqual([await textOf(page, "Schema"), await textOf(page, "Payloads")], ["{}", deep]);
});

pageTest("a link may inflate to 16 MB and no more", async (page) => {
  const json = JSON.stringify({ version: 1, schema: "false", payloads: "1", columns });
  const padded = (size) => `${home}#v1=${deflateRawSync(json.padEnd(size)).toString("base64url")}`;
  await page.goto(padded(16 * MB));
  await eventually(() => cells(page), ["reject"]);
  await page.goto(padded(16 * MB + 1));
  await page.getByText("This link unpacks to more than the limit of 16 MB.").waitFor();
});

pageTest(
  "a crashed worker is replaced, and a second crash is reported and can be tried again",
  async (page) => {
    // While `crashes` lasts, a call to judge names a method that the worker lacks, and so throws there.
    await page.addInitScript(() => {
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (message, transfer) {
        const crashes = message.path?.[0] === "judge" && window.crashes-- > 0;
        post.call(this, crashes ? { ...message, path: ["absent"] } : message, transfer);
      };
    });
    const crash = (count) => page.evaluate((crashes) => void Object.assign(window, { crashes }), count);
    await open(page, link({ schema: '{"type": "integer"}', payloads: "1", columns }));
    const closed = Promise.race(
      page.workers().map((worker) => new Promise((done) => worker.on("close", done))),
    );
    await crash(1);
    await paste(page, "Payloads", "true");
    await eventually(() => cells(page), ["reject"]);
    await closed;

    await crash(Number.MAX_SAFE_INTEGER);
    await paste(page, "Payloads", "2");
    await page.getByText("The validator stopped. Your text is intact.").waitFor();
    assert.equal(await page.locator("[data-verdict]").count(), 0);
    await crash(0);
    await page.getByRole("button", { name: "Try again" }).click();
    await settled(page);
    assert.deepEqual([await cells(page), await textOf(page, "Payloads")], [["pass"], "2"]);
  },
);
