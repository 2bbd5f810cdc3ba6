# Save as .github/workflows/phones.yml. The repository needs:
#   the variables TAPYARD_URL (your farm) and TAPYARD_REPOSITORY (a git URL of Tapyard),
#   the secret TAPYARD_TOKEN, and your scripts in flows/.
name: Phones

on: pull_request

permissions:
  contents: read

# A newer commit cancels this job, and with it the run.
concurrency:
  group: phones-${{ github.ref }}
  cancel-in-progress: true

jobs:
  replay:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22

      - name: Install Tapyard
        env:
          TAPYARD_REPOSITORY: ${{ vars.TAPYARD_REPOSITORY }}
        run: |
          git clone --depth 1 "$TAPYARD_REPOSITORY" "$RUNNER_TEMP/tapyard"
          npm run build --prefix "$RUNNER_TEMP/tapyard"

      # Put the steps that build your app here, or those that download it. They leave it in builds/.

      - name: Replay
        env:
          TAPYARD_URL: ${{ vars.TAPYARD_URL }}
          TAPYARD_TOKEN: ${{ secrets.TAPYARD_TOKEN }}
        # With exec, the signal that cancels the job reaches Tapyard and not the shell.
        run: >-
          exec node "$RUNNER_TEMP/tapyard/bin/tapyard.js" replay flows
          --build builds/app.apk --build builds/app.ipa --retries 1
          --name "$GITHUB_REF_NAME ${GITHUB_SHA:0:7}"
          --report tapyard-report

      - name: Show the summary
        if: always() && hashFiles('tapyard-report/summary.md') != ''
        run: cat tapyard-report/summary.md >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: tapyard-report
          path: tapyard-report
