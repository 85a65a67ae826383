// Serves the dashboard on loopback, with a local host below /v1. Usage: node examples/dashboard/start.js [port]
import { fileURLToPath } from 'node:url';
import { getRequestListener } from '@hono/node-server';
import { createServer } from 'vite';
import { MANAGER, startHost } from './host.js';

const host = await startHost();
const api = getRequestListener((request) => host.fetch(request), { overrideGlobalObjects: false });

// Against Kortix, these come from your own sign-in.
process.env.VITE_KORTIX_PROJECT_ID = host.projectId;
process.env.VITE_KORTIX_TOKEN = host.token(MANAGER);

const server = await createServer({
  root: fileURLToPath(new URL('.', import.meta.url)),
  cacheDir: fileURLToPath(new URL('node_modules/.vite', import.meta.url)),
  server: { host: '127.0.0.1', port: Number(process.argv[2] ?? 5174) },
  plugins: [
    {
      name: 'local-host',
      configureServer({ middlewares }) {
        middlewares.use((request, response, next) =>
          request.url?.startsWith('/v1/') ? api(request, response) : next(),
        );
      },
    },
  ],
});
await server.listen();
console.log(`The dashboard is at ${server.resolvedUrls?.local[0]}`);
