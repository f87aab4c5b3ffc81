/// <reference types="vitest/config" />

import react from "@vitejs/plugin-react";
import { defineConfig, type Rolldown } from "vite";

const CODE_EDITOR_MODULE = /features[\\/]rules|@codemirror|@lezer/;

// By default, each combination of features that share a module gets its own chunk, and opening a
// diagram takes 60 requests. So all shared code is one chunk, except the large code editor.
const CHUNK_GROUPS: Rolldown.CodeSplittingGroup[] = [
  { name: "initial", tags: ["$initial"] },
  { name: "shared", minShareCount: 2, test: (id) => !CODE_EDITOR_MODULE.test(id) },
];

export default defineConfig(({ command }) => ({
  base: command === "build" ? "/static/page/" : "/",
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  build: {
    // The oldest browsers of the `browserslist` in package.json.
    target: ["chrome111", "edge111", "firefox115", "safari16.4", "ios16.4"],
    outDir: "../static/page",
    emptyOutDir: true,
    // The content security policy allows no data: URL for fonts.
    assetsInlineLimit: 0,
    // Plotly is one large file, which is fetched only when a chart is first shown.
    chunkSizeWarningLimit: 1600,
    reportCompressedSize: false,
  },
  // The manual is built separately, so that no shared chunk is split out of the page's first load.
  builder: {},
  environments: {
    client: { build: { rolldownOptions: { output: { codeSplitting: { groups: CHUNK_GROUPS } } } } },
    manual: {
      consumer: "client",
      build: { emptyOutDir: false, rolldownOptions: { input: "manual.html" } },
    },
  },
  // Page state lives in sessions, so test files can share modules instead of each importing them.
  test: { isolate: false, pool: "threads", unstubGlobals: true },
  server: { proxy: { "^/(api|manual|static)/": "http://127.0.0.1:8000" } },
}));
