appId: dev.tapyard.trailhead
---
- launchApp
- tapOn: { id: browse }
- assertVisible: { id: trail-1 }
- scrollUntilVisible:
    element: { id: trail-20 }
- assertNotVisible: { id: trail-1 }
- tapOn: { id: trail-20 }
- assertVisible: { id: trail-name }
