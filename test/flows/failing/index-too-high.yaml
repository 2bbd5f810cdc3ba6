appId: dev.tapyard.trailhead
---
- launchApp
- assertVisible: { id: browse, index: 0 }
- extendedWaitUntil:
    visible: { id: browse, index: 1 }
    timeout: 300
