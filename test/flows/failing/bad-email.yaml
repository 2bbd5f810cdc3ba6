# The sample app's planted bug: any text passes for an email address.
appId: dev.tapyard.trailhead
---
- launchApp
- runFlow:
    file: ../../../examples/maestro/shared/sign-up.yaml
    env: { NAME: Ada, EMAIL: no-address }
- extendedWaitUntil:
    visible: { id: error }
    timeout: 300
