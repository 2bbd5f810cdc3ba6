appId: dev.tapyard.trailhead
---
- launchApp
- assertVisible: { id: browse }
- retry:
    commands:
      - extendedWaitUntil:
          notVisible: { id: browse }
          timeout: 300
