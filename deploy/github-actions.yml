# Copy to .github/workflows/shots.yml. It expects refshot's source as a submodule in refshot/, and
# your suite in shots/suite.json.
name: Shots
on:
  pull_request:
  merge_group:
  push:
    branches: [main]

env:
  # Empty for references as files. For a daemon's store, its address, and a write token as a secret.
  REFSHOT_SERVER: ''
  REFSHOT_TOKEN: ${{ secrets.REFSHOT_TOKEN }}

permissions:
  contents: read

jobs:
  draw:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1/3, 2/3, 3/3]
    steps:
      - name: See that the store can be reached
        run: |
          if [ -n "$REFSHOT_SERVER" ] && [ -z "$REFSHOT_TOKEN" ]; then
            echo "Not checked: a fork gets no token. A maintainer can push this to a branch here." |
              tee -a "$GITHUB_STEP_SUMMARY"
            exit 1
          fi
      - uses: actions/checkout@v4
        with:
          submodules: true
          fetch-depth: 0
      - uses: actions/cache@v4
        with:
          path: refshot-bin
          key: refshot-ubuntu-24.04-${{ hashFiles('.git/modules/refshot/HEAD') }}
      - run: refshot/deploy/ci-install refshot-bin
      # A difference fails only the next job, so that running that again after an approval draws nothing.
      - name: Check the shots
        env:
          SHARD: ${{ matrix.shard }}
        run: refshot-bin/refshot check shots/suite.json ${REFSHOT_SERVER:+--store} --shard "$SHARD" || [ $? = 1 ]
      # Unpack these in shots/refshot-out, and `refshot approve shots/suite.json` accepts the changes.
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: refshot-shard-${{ strategy.job-index }}
          path: shots/refshot-out
          if-no-files-found: ignore
          overwrite: true

  shots:
    needs: draw
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/cache@v4
        with:
          path: refshot-bin
          key: refshot-ubuntu-24.04-${{ hashFiles('.git/modules/refshot/HEAD') }}
      - run: refshot/deploy/ci-install refshot-bin
      - uses: actions/download-artifact@v4
        with:
          pattern: refshot-shard-*
          path: shots/refshot-out
      - name: Join the shards
        run: |
          refshot-bin/refshot status shots/suite.json ${REFSHOT_SERVER:+--store} \
            --markdown summary.md --html report.html || status=$?
          cat summary.md >>"$GITHUB_STEP_SUMMARY"
          exit "${status:-0}"
      # A fork's job may not comment, so there the summary is on the job's page alone.
      - name: Put the summary on the pull request
        if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --body-file summary.md --edit-last --create-if-none
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: refshot-report
          path: report.html
          overwrite: true
