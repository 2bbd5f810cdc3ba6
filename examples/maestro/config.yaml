flows:
  - '*'
excludeTags:
  - wip
