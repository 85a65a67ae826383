import { defineConfig, type Plugin } from 'vite';

const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** Has the browser enforce that nothing leaves the page. The development server needs its socket, so it goes without. */
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [{ tag: 'meta', attrs: { 'http-equiv': 'Content-Security-Policy', content: POLICY } }],
};

export default defineConfig({
  base: './',
  plugins: [contentSecurityPolicy],
  build: {
    // Each WebAssembly module travels inside a script.
    chunkSizeWarningLimit: 2000,
    rolldownOptions: {
      // The hooks import the core lazily and the page needs it at once; and 'use client' means nothing without a server.
      checks: { ineffectiveDynamicImport: false, moduleLevelDirective: false },
    },
  },
});
