import { fileURLToPath } from 'node:url';
import { build } from 'vite';

const PAGE = '\0page';

/** An entry of the package as Vite bundles it for a browser, whole or for a page that imports only `names`. */
export async function bundle(entry, names) {
  const source = `export ${names ? `{ ${names} }` : '*'} from ${JSON.stringify(fileURLToPath(import.meta.resolve(entry)))};`;
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    plugins: [
      {
        name: 'page',
        enforce: 'pre',
        resolveId: (id) => (id.endsWith('remit-page') ? PAGE : null),
        load: (id) => (id === PAGE ? source : null),
      },
    ],
    build: {
      write: false,
      lib: { entry: 'remit-page', formats: ['es'] },
      // Of a whole entry nothing is shaken out, so an import shows even if it is unused.
      rolldownOptions: { treeshake: Boolean(names), external: (id) => /^(react|@tanstack\/react-query)$/.test(id) },
    },
  });
  return { code: output[0].code, files: output.flatMap((chunk) => chunk.moduleIds), imports: output[0].imports };
}
