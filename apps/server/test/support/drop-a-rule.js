// Preloaded into a server: makes it as if someone had forgotten the rule of one route.
import { isMainThread } from 'node:worker_threads';

if (isMainThread) {
  const { RULE } = await import('../../../../dist/apps/server/src/auth/principal.js');
  const { StatusController } = await import('../../../../dist/apps/server/src/status/status.controller.js');
  Reflect.deleteMetadata(RULE, StatusController.prototype.getMetrics);
}
