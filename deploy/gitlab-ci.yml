# Copy into .gitlab-ci.yml. It expects refshot's source as a submodule in refshot/, and your suite
# in shots/suite.json.
shots:
  image: debian:12
  variables:
    GIT_SUBMODULE_STRATEGY: normal
  script:
    - apt-get update && apt-get install -y --no-install-recommends make
    - refshot/deploy/install-packages build && make -C refshot -j"$(nproc)"
    # For references in a daemon's store, set REFSHOT_SERVER and add --store. With `parallel:`, add
    # --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL".
    - refshot/build/refshot check shots/suite.json --junit shots.xml
  artifacts:
    when: always
    # Unpack these in a checkout, and `refshot approve shots/suite.json` accepts the changes.
    paths: [shots/refshot-out]
    reports:
      junit: shots.xml
