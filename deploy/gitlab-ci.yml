# Copy into .gitlab-ci.yml. It expects refshot's source as a submodule in refshot/, and your suite
# in shots/suite.json. For references in a daemon's store, set REFSHOT_SERVER and REFSHOT_TOKEN among
# the project's variables. A fork has neither, until a maintainer runs its pipeline in this project.
.refshot:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_SUBMODULE_STRATEGY: normal
    GIT_DEPTH: '0'
  cache:
    key: refshot
    paths: [refshot-bin]
  before_script:
    - apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
    - git config --global --add safe.directory '*'
    - refshot/deploy/ci-install refshot-bin
    # A merge request's pipeline fetches no branch, and the trunk tells where this one began.
    - git fetch --quiet origin "+refs/heads/$CI_DEFAULT_BRANCH:refs/remotes/origin/$CI_DEFAULT_BRANCH"

# A difference fails only the next job, so that retrying that after an approval draws nothing.
draw:
  extends: .refshot
  parallel: 3
  script:
    - refshot-bin/refshot check shots/suite.json ${REFSHOT_SERVER:+--store} --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" || [ $? = 1 ]
  artifacts:
    when: always
    paths: [shots/refshot-out]

shots:
  extends: .refshot
  needs: [draw]
  when: always
  script:
    - refshot-bin/refshot status shots/suite.json ${REFSHOT_SERVER:+--store} --junit shots.xml --html report.html
  artifacts:
    when: always
    expose_as: Shots
    # Unpack these in a checkout, and `refshot approve shots/suite.json` accepts the changes.
    paths: [report.html, shots/refshot-out/]
    reports:
      junit: shots.xml
