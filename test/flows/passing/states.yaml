appId: dev.tapyard.trailhead
---
- launchApp
- tapOn: { id: create-account }
- assertVisible: { id: terms, checked: false }
- tapOn: { id: terms }
- assertVisible: { id: terms, checked: true }
- assertVisible: { id: sign-up, enabled: true }
