import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses, so that dist/ works from any sub-path.
  base: "./",
  publicDir: false,
  worker: { format: "es" },
  build: { target: "es2023", chunkSizeWarningLimit: 600 },
  server: { watch: { ignored: ["**/target/**"] } },
});
