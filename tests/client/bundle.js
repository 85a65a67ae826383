import { fileURLToPath } from 'node:url';
import { build } from 'vite';

/** An entry of the package as Vite bundles it for a browser: its code, and the files that went into it. */
export async function bundle(entry) {
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    build: {
      write: false,
      lib: { entry: fileURLToPath(import.meta.resolve(entry)), formats: ['es'] },
      // Nothing is shaken out, so an import shows even if it is unused.
      rolldownOptions: { treeshake: false, external: (id) => /^(react|@tanstack\/react-query)$/.test(id) },
    },
  });
  return { code: output[0].code, files: output.flatMap((chunk) => chunk.moduleIds), imports: output[0].imports };
}
