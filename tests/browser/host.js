// A plain static host, which serves a folder from a sub-path and knows nothing of wasm.

import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const SUB_PATH = "/some/folder/";

export const dist = fileURLToPath(new URL("../../dist/", import.meta.url));
export const singleFile = new URL("../../dist/ajar.html", import.meta.url).href;

/** A test may change its `folder`, or set `outage` to "dropped", "silent" or a status. `requests` lists all that it was sent. */
export async function host(headers = {}) {
  const site = { folder: dist, outage: undefined, requests: [] };
  const server = createServer(async (request, response) => {
    site.requests.push(`${request.method} ${request.url}`);
    if (site.outage === "dropped") return request.socket.destroy();
    if (site.outage === "silent") return;
    if (site.outage) return response.writeHead(site.outage).end();
    const { pathname } = new URL(request.url, "http://localhost");
    const name = pathname.slice(SUB_PATH.length) || "index.html";
    const body = await readFile(join(site.folder, name)).catch(() => null);
    if (!body || !pathname.startsWith(SUB_PATH)) return response.writeHead(404).end();
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, ...headers }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  site.home = `http://127.0.0.1:${server.address().port}${SUB_PATH}`;
  site.close = () => server.close().closeAllConnections();
  return site;
}

/** Builds the page once more, in a folder of its own. */
export async function release({ mode, output }) {
  const { build } = await import("vite");
  const outDir = mkdtempSync(join(tmpdir(), "ajar-"));
  process.on("exit", () => rmSync(outDir, { recursive: true }));
  await build({
    root: join(dist, ".."),
    mode,
    logLevel: "silent",
    build: { outDir, rolldownOptions: { output } },
  });
  return outDir;
}
