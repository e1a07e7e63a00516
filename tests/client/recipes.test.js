// The recipes for CI: their own scripts, run under each service's variables and in its kind of checkout.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { load } from 'js-yaml';

import { BUILD, folderWith, startDaemon } from '../http/support/daemon.js';
import { PLAIN_GIT, Repository } from './support/repository.js';

const daemon = await startDaemon();
const [github, gitlab] = ['github-actions', 'gitlab-ci'].map((name) => load(readFileSync(`deploy/${name}.yml`, 'utf8')));

/** Stand-ins that note how they were called, for what would install, build or reach the service. */
const home = folderWith({ calls: '', ...Object.fromEntries(['apt-get', 'gh', 'make'].map((name) => [name, `#!/bin/sh\necho ${name} "$@" >>"$HOME/calls"\n`])) });
for (const name of ['apt-get', 'gh', 'make']) chmodSync(path.join(home, name), 0o755);
const callsOf = (name) => readFileSync(path.join(home, 'calls'), 'utf8').split('\n').filter((line) => line.startsWith(name));

const submodule = folderWith({ 'deploy/install-packages': '#!/bin/sh\n' });
chmodSync(path.join(submodule, 'deploy/install-packages'), 0o755);
cpSync('deploy/ci-install', path.join(submodule, 'deploy/ci-install'));
symlinkSync(BUILD, path.join(submodule, 'build'));
execFileSync('sh', ['-c', 'git init -q && git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m first'], { cwd: submodule, env: { ...process.env, ...PLAIN_GIT } });
const cache = folderWith();

/** Resolves to whether it succeeded. */
function runScript(checkout, script, variables) {
  const env = { PATH: `${home}:${process.env.PATH}`, HOME: home, ...variables };
  return new Promise((resolve) => execFile('bash', ['-e', '-o', 'pipefail', '-c', script], { cwd: checkout.folder, env }, (error, out, err) => {
    checkout.printed = (checkout.printed ?? '') + out + err;
    resolve(!error);
  }));
}

function checkOut(origin, ref, ...more) {
  const checkout = new Repository(daemon);
  checkout.git('init', '-q');
  checkout.git('remote', 'add', 'origin', `file://${origin.folder}`);
  checkout.git('fetch', '-q', 'origin', `+${ref}:refs/job`, ...more);
  checkout.git('checkout', '-q', '--detach', 'refs/job');
  symlinkSync(submodule, checkout.path('refshot'));
  symlinkSync(cache, checkout.path('refshot-bin'));
  return checkout;
}

function copyOutput(from, to) {
  if (existsSync(from.path('shots/refshot-out'))) cpSync(from.path('shots/refshot-out'), to, { recursive: true });
}

/** Each runs a pipeline for a push to the trunk, or a request from a branch. It gives the last job, which `again` retries. */
async function onGitHub(origin, { build, branch, store, isFork }) {
  if (branch) {
    origin.git('checkout', '-q', '--detach', 'trunk');
    origin.git('merge', '-q', '--no-ff', '--no-edit', branch);
    origin.git('update-ref', 'refs/pull/1/merge', 'HEAD');
  }
  const ref = branch ? 'refs/pull/1/merge' : 'refs/heads/trunk';
  const event = { repository: { default_branch: 'trunk' }, pull_request: branch && { head: { repo: { full_name: isFork ? 'other/game' : 'team/game' } } } };
  const artifacts = folderWith();
  async function job(steps, shard) {
    const isDeep = steps.some((step) => step.with?.['fetch-depth'] === 0);
    const checkout = checkOut(origin, ref, isDeep ? '+refs/heads/*:refs/remotes/origin/*' : '--depth=1');
    if (!branch) checkout.git('checkout', '-q', '-B', 'trunk');
    checkout.write('.git/event.json', event);
    if (!shard) cpSync(artifacts, checkout.path('shots/refshot-out'), { recursive: true });
    const variables = {
      GITHUB_RUN_ID: build, GITHUB_REF: ref, GITHUB_SHA: checkout.head, GITHUB_REF_NAME: branch ? '1/merge' : 'trunk', GITHUB_HEAD_REF: branch ?? '',
      GITHUB_BASE_REF: branch ? 'trunk' : '', GITHUB_REPOSITORY: 'team/game', GITHUB_EVENT_PATH: checkout.path('.git/event.json'),
      GITHUB_STEP_SUMMARY: checkout.path('.git/summary'), REFSHOT_SERVER: store ? daemon.url : '', REFSHOT_TOKEN: isFork ? '' : 'unused', SHARD: shard ?? '', NUMBER: '1',
    };
    checkout.passed = true;
    for (const step of steps.filter(({ run }) => run))
      if (step.if ? branch && !isFork : checkout.passed) checkout.passed = await runScript(checkout, step.run, variables) && checkout.passed;
    if (shard) copyOutput(checkout, path.join(artifacts, `refshot-shard-${shard[0]}`));
    return checkout;
  }
  const shards = [];
  for (const shard of github.jobs.draw.strategy.matrix.shard) shards.push(await job(github.jobs.draw.steps, shard));
  const again = () => job(github.jobs.shots.steps);
  return Object.assign(await again(), { again, shards });
}

async function onGitLab(origin, { build, branch, store }) {
  const artifacts = folderWith();
  async function job({ script }, more) {
    const checkout = checkOut(origin, `refs/heads/${branch ?? 'trunk'}`);
    if (!more) cpSync(artifacts, checkout.path('shots/refshot-out'), { recursive: true });
    checkout.passed = await runScript(checkout, [...gitlab['.refshot'].before_script, ...script].join('\n'), {
      CI_PIPELINE_ID: build, CI_DEFAULT_BRANCH: 'trunk', CI_COMMIT_SHA: checkout.head, CI_COMMIT_REF_NAME: branch ?? 'trunk', CI_PROJECT_DIR: checkout.folder,
      ...branch && { CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: branch, CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'trunk', CI_MERGE_REQUEST_EVENT_TYPE: 'detached' },
      ...store && { REFSHOT_SERVER: daemon.url }, ...more,
    });
    copyOutput(checkout, artifacts);
    return checkout;
  }
  const shards = [];
  for (let n = 1; n <= gitlab.draw.parallel; n++) shards.push(await job(gitlab.draw, { CI_NODE_INDEX: `${n}`, CI_NODE_TOTAL: `${gitlab.draw.parallel}` }));
  const again = () => job(gitlab.shots);
  return Object.assign(await again(), { again, shards });
}

/** Its trunk has a name that only the service can tell, and the branch `topic` changes the shot `b`. */
async function startOrigin(flags) {
  const origin = new Repository(daemon, { a: 1, b: 1, c: 1 }, 'trunk');
  const suite = JSON.parse(origin.read('suite.json'));
  mkdirSync(origin.path('shots'));
  origin.write('suite.json', { ...suite, shots: suite.shots.map(({ name, map }) => ({ name, map: `../${map}` })) });
  renameSync(origin.path('suite.json'), origin.path('shots/suite.json'));
  origin.commit();
  await origin.run(0, `check shots/suite.json --update ${flags}`.trim());
  origin.commit();
  origin.branch('topic', { b: 2 });
  return origin;
}

for (const [service, pipeline, report] of [['GitHub Actions', onGitHub, '.git/summary'], ['GitLab CI', onGitLab, 'shots.xml']]) {
  test(`${service}, with files: a change fails with its reason, and is approved from the artefacts`, async () => {
    const origin = await startOrigin('');
    const first = await pipeline(origin, { build: '1' });
    assert.ok(first.passed, first.printed);
    const last = await pipeline(origin, { build: '2', branch: 'topic' });
    assert.deepEqual([...last.shards, last].map(({ passed }) => passed), [true, true, true, false]);
    assert.match(`${last.read(report)}`, /64 pixels/);
    assert.match(`${last.read('report.html')}`, /base64,/);
    origin.git('checkout', '-q', 'topic');
    copyOutput(last, origin.path('shots/refshot-out'));
    await origin.run(0, 'approve shots/suite.json');
    await origin.run(0, 'check shots/suite.json');
  });

  test(`${service}, with a store: approving turns the last job green, and the merge lands`, async () => {
    const origin = await startOrigin('--store --trunk trunk');
    const last = await pipeline(origin, { build: '2', branch: 'topic', store: true });
    assert.equal(last.passed, false);
    assert.match(last.printed, new RegExp(`On topic at ${origin.git('rev-parse', 'topic').slice(0, 10)}, against main's references as of ${origin.git('rev-parse', 'trunk').slice(0, 10)}`));
    await origin.run(0, /To accept them: refshot (.*)/.exec(last.printed)[1]);
    assert.ok((await last.again()).passed);
    origin.git('checkout', '-q', 'trunk');
    origin.git('merge', '-q', '--squash', 'topic');
    origin.commit();
    assert.ok((await pipeline(origin, { build: '3', store: true })).passed);
    assert.equal((await origin.references()).b.source, 'topic');
  });
}

test("a fork's request is checked against files, and says why it cannot be against a store", async () => {
  const [origin, comments] = [await startOrigin(''), callsOf('gh').length];
  assert.match(`${(await onGitHub(origin, { build: '4', branch: 'topic', isFork: true })).read('.git/summary')}`, /2 passed, 1 changed/);
  const last = await onGitHub(origin, { build: '5', branch: 'topic', isFork: true, store: true });
  assert.match(`${last.shards[0].read('.git/summary')}`, /a fork gets no token/);
  assert.deepEqual([last.passed, comments > 0, callsOf('gh').length], [false, true, comments]);
});

test('all those jobs built refshot once between them', () => {
  assert.equal(callsOf('make').length, 1);
});
