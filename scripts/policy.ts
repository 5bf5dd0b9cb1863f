// Writes the content security policy into the built page, so that it holds on any host and on none.

import { createHash } from "node:crypto";
import type { Plugin } from "vite";

/** Where a build gets its own code. Whatever is not listed is refused. */
export interface Sources {
  scripts: string[];
  wasm: string;
}

function policy(html: string, { scripts, wasm }: Sources): string {
  const hashes = [...html.matchAll(/<script\b[^>]*>(.*?)<\/script>/gs)].flatMap(([, code]) =>
    code ? [`'sha256-${createHash("sha256").update(code).digest("base64")}'`] : [],
  );
  return [
    ["default-src", "'none'"],
    ["script-src", ...scripts, ...hashes, "'wasm-unsafe-eval'"],
    // The core's workers start from blobs, since a worker with an address of its own would not inherit this policy.
    ["worker-src", ...scripts, "blob:"],
    ["connect-src", wasm],
    // CodeMirror writes its styles into the page. A style can load nothing that the other directives refuse.
    ["style-src", ...scripts, "'unsafe-inline'"],
    ["img-src", "data:"],
    // These two do not fall back on `default-src`.
    ["form-action", "'none'"],
    ["base-uri", "'none'"],
  ]
    .map((directive) => directive.join(" "))
    .join("; ");
}

/** It must come after any plugin that changes the page's scripts. The development server goes without. */
export function contentSecurityPolicy(sources: Sources): Plugin {
  return {
    name: "ajar:policy",
    apply: "build",
    enforce: "post",
    generateBundle: {
      order: "post",
      handler(_options, bundle): void {
        const page = Object.values(bundle).find(({ fileName }) => fileName.endsWith(".html"));
        const html = page?.type === "asset" ? String(page.source) : "";
        // A policy binds only what follows it.
        const start = /<meta charset[^>]*>/.exec(html)?.[0];
        if (page?.type !== "asset" || !start) this.error("The page has no place for its policy.");
        const meta = `<meta http-equiv="Content-Security-Policy" content="${policy(html, sources)}" />`;
        page.source = html.replace(start, `${start}\n    ${meta}`);
      },
    },
  };
}
