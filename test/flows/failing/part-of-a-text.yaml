# A text must match whole, and the button says "Create account".
appId: dev.tapyard.trailhead
---
- launchApp
- assertVisible: Create.*
- extendedWaitUntil:
    visible: Create
    timeout: 300
