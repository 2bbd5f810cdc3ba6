# A text is a regular expression in any case, and also matches a hint.
appId: dev.tapyard.trailhead
---
- launchApp
- assertVisible: create ACCOUNT
- assertVisible: Browse as a (guest|member)
- assertVisible: .*good company.*
- tapOn: { id: create-acc.* }
- assertVisible: Your name
- assertNotVisible: Browse as a guest
