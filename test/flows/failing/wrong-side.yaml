appId: dev.tapyard.trailhead
---
- launchApp
- assertVisible: { id: browse }
- extendedWaitUntil:
    visible: { id: browse, above: { id: create-account } }
    timeout: 300
