appId: dev.tapyard.trailhead
tags:
  - smoke
onFlowComplete:
  - stopApp
---
- launchApp
- openLink: trailhead://group
- repeat:
    times: 2
    commands:
      - tapOn: { id: create-room }
      - assertVisible: { id: room-code }
      - tapOn: { id: leave-room }
      - assertNotVisible: { id: room-code }
