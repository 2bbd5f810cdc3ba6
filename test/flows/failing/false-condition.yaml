appId: dev.tapyard.trailhead
---
- launchApp
- copyTextFrom: { id: app-title }
- assertTrue: ${maestro.copiedText === 'Another app'}
