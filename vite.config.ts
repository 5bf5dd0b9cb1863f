import { defineConfig, type Plugin, type PluginOption } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import { viteSingleFile } from "vite-plugin-singlefile";
import { contentSecurityPolicy } from "./scripts/policy.ts";

/** The table's module is most of what the first table waits for, so its download starts beside the script's. */
const preloadTable: Plugin = {
  name: "ajar:preload",
  transformIndexHtml: (_html, { bundle = {} }) =>
    Object.keys(bundle)
      .filter((file) => /\/table-.*\.wasm$/.test(file))
      .map((file) => ({
        tag: "link",
        attrs: { rel: "preload", as: "fetch", crossorigin: true, href: `./${file}` },
        injectTo: "head",
      })),
};

const hosted = (): PluginOption[] => [
  preloadTable,
  VitePWA({
    strategies: "injectManifest",
    srcDir: "web/offline",
    filename: "service-worker.ts",
    injectRegister: false,
    manifest: false,
    injectManifest: {
      rollupFormat: "iife",
      globPatterns: ["index.html", "assets/*"],
      maximumFileSizeToCacheInBytes: 16 * 2 ** 20,
    },
  }),
  contentSecurityPolicy({ scripts: ["'self'"], wasm: "'self'" }),
];

const single = (): PluginOption[] => [
  viteSingleFile({ outputFileName: "ajar.html" }),
  contentSecurityPolicy({ scripts: [], wasm: "data:" }),
];

// `vite build` writes the hosted page, and `vite build --mode single` then adds the whole of it as one file.
export default defineConfig(({ mode }) => ({
  // Relative addresses, so that dist/ works from any sub-path.
  base: "./",
  publicDir: false,
  envPrefix: "AJAR_PUBLIC_",
  plugins: mode === "single" ? single() : hosted(),
  build: {
    target: "es2023",
    chunkSizeWarningLimit: 700,
    modulePreload: { polyfill: false },
    emptyOutDir: mode !== "single",
  },
  server: { watch: { ignored: ["**/target/**"] } },
}));
