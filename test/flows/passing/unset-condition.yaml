# A condition that is undefined does not hold.
appId: dev.tapyard.trailhead
---
- launchApp
- runFlow:
    when: { true: '${output.neverSet}' }
    commands:
      - assertTrue: ${false}
