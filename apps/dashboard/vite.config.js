import { defaultClientConditions } from 'vite';

export default {
  logLevel: 'warn',
  resolve: { conditions: ['source', ...defaultClientConditions] },
  build: {
    outDir: '../../dist/dashboard',
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    // The pages' content security policy allows no inlined font.
    assetsInlineLimit: 0,
    rolldownOptions: { checks: { pluginTimings: false, moduleLevelDirective: false } },
  },
};
