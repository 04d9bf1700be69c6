import { readFile } from 'node:fs/promises';
import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin, transformWithOxc } from 'vite';

const THEME_SOURCE = 'src/app/theme-before-paint.ts';
const devServer = process.env.ROLLCALL_DEV_SERVER;

/** Modules run after the first paint and inline scripts are forbidden, so this one gets a file. */
function themeBeforePaint(): Plugin {
  return {
    name: 'theme-before-paint',
    async generateBundle() {
      const text = await readFile(new URL(THEME_SOURCE, import.meta.url), 'utf8');
      const { code } = await transformWithOxc(text, THEME_SOURCE);
      this.emitFile({ type: 'asset', fileName: 'theme.js', source: code });
    },
    transformIndexHtml: (_html, { server }) => [
      {
        tag: 'script',
        attrs: { src: server ? `/${THEME_SOURCE}` : './theme.js' },
        injectTo: 'head',
      },
    ],
  };
}

export default defineConfig({
  base: './',
  plugins: [react(), tailwindcss(), themeBeforePaint()],
  resolve: {
    // monaco-yaml imports a path that monaco-editor no longer exports.
    alias: {
      'monaco-editor/esm/vs/editor/editor.worker.js': 'monaco-editor/editor/editor.worker.js',
    },
  },
  // Otherwise the page reloads when the editor first opens in development.
  optimizeDeps: {
    include: ['monaco-yaml/yaml.worker.js', 'monaco-editor/editor/editor.worker.js'],
  },
  worker: { format: 'es' },
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    // The content security policy allows no font from a data URL.
    assetsInlineLimit: 0,
    // Monaco is this large, and loads only with the editor.
    chunkSizeWarningLimit: 5000,
  },
  server: {
    host: '127.0.0.1',
    // The server compares Host with Origin, so Host must pass through unchanged.
    proxy: devServer ? { '/api': { target: devServer, changeOrigin: false } } : {},
  },
});
