import { defineConfig } from "vite";

export default defineConfig({
  root: "src/page",
  logLevel: "warn",
  build: {
    outDir: "../../dist/page",
    emptyOutDir: true,
    // The page's policy allows no data: address.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    // Libraries mark their modules "use client", which means nothing without server rendering.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
