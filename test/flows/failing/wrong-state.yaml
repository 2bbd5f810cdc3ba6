appId: dev.tapyard.trailhead
---
- launchApp
- tapOn: { id: create-account }
- extendedWaitUntil:
    visible: { id: terms, checked: true }
    timeout: 300
