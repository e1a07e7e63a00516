# Copy to .github/workflows/shots.yml. It expects refshot's source as a submodule in refshot/, and
# your suite in shots/suite.json.
name: Shots
on:
  pull_request:
  push:
    branches: [main]

jobs:
  shots:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
        with:
          submodules: true
      - name: Build refshot
        run: refshot/deploy/install-packages build && make -C refshot -j"$(nproc)"
      # For references in a daemon's store, set REFSHOT_SERVER and add --store.
      - name: Check the shots
        run: refshot/build/refshot check shots/suite.json --markdown "$GITHUB_STEP_SUMMARY"
      # Unpack this as shots/refshot-out, and `refshot approve shots/suite.json` accepts the changes.
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: refshot-out
          path: shots/refshot-out
