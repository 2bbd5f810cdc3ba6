# The list glides for two seconds, and a touch meanwhile only stops it.
appId: dev.tapyard.lab
---
- openLink: lab://gliding
- tapOn: { id: row-50 }
- extendedWaitUntil:
    visible: { id: last-hit, text: '.*row-50.*' }
    timeout: 300
