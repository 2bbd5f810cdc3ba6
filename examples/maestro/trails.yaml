appId: dev.tapyard.trailhead
---
- launchApp
- tapOn: { id: browse }
- assertVisible: { id: trail-1 }
- scrollUntilVisible:
    element: { id: trail-20 }
- assertNotVisible: Aspen Ridge
- tapOn: { id: trail-20 }
- assertVisible: { id: trail-name }
