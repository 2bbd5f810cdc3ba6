# Add to .gitlab-ci.yml. The project needs the CI/CD variables TAPYARD_URL (your farm), TAPYARD_TOKEN (masked)
# and TAPYARD_REPOSITORY (a git URL of Tapyard), and your scripts in flows/.
# Jobs of an earlier stage leave the app in builds/, as their artifacts.
phones:
  image: node:22
  timeout: 45m
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  before_script:
    - git clone --depth 1 "$TAPYARD_REPOSITORY" /tmp/tapyard
    - npm run build --prefix /tmp/tapyard
  script:
    - >-
      node /tmp/tapyard/bin/tapyard.js replay flows
      --build builds/app.apk --build builds/app.ipa --retries 1
      --name "$CI_COMMIT_REF_SLUG $CI_COMMIT_SHORT_SHA"
      --report tapyard-report
  artifacts:
    when: always
    expose_as: Phones
    paths:
      - tapyard-report/report.html
    reports:
      junit: tapyard-report/junit.xml
