appId: dev.tapyard.trailhead
tags:
  - smoke
env:
  FIRST_NAME: ${FIRST_NAME || 'Ada'}
onFlowStart:
  - runScript: shared/hiker.js
---
- launchApp
- runFlow:
    file: shared/sign-up.yaml
    env:
      NAME: ${output.hiker.name}
      EMAIL: ${output.hiker.email}
- assertVisible: Welcome, ${FIRST_NAME}
- tapOn: { id: tab-profile }
- copyTextFrom: { id: profile-email }
- assertTrue: ${maestro.copiedText === output.hiker.email}
