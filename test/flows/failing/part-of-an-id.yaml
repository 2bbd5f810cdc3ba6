# An id must match whole, and the button's is "create-account".
appId: dev.tapyard.trailhead
---
- launchApp
- assertVisible: { id: create-account }
- extendedWaitUntil:
    visible: { id: account }
    timeout: 300
