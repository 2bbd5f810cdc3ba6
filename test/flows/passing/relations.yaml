appId: dev.tapyard.trailhead
---
- launchApp
- assertVisible: { id: browse, below: { id: create-account } }
- assertVisible: { text: Create account, above: Browse as a guest }
- tapOn: { id: browse }
- assertVisible: { id: tab-map, leftOf: { id: tab-group }, rightOf: { id: tab-trails } }
- tapOn: { id: 'trail-\d', index: 1 }
- assertVisible: { id: trail-name, text: Bear Falls }
