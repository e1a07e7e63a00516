// References that follow git, one situation at a time. histories.test.js mixes them at random.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { startDaemon } from '../http/support/daemon.js';
import { startProject } from './support/repository.js';

const daemon = await startDaemon();

test('a branch from before a change of main passes, and says what it was held against', async () => {
  const repository = await startProject(daemon);
  const root = repository.head;
  repository.commit({ a: 2 });
  await repository.accept();
  const commit = repository.branch('old', { b: 1 }, root);
  const { out } = await repository.run(0, 'check suite.json --store');
  assert.match(out, new RegExp(`^On old at ${commit.slice(0, 10)}, against main's references as of ${root.slice(0, 10)}`, 'm'));
  assert.deepEqual((await repository.run(0, `promote --project ${repository.project} --branch old --json`)).json().names, []);
  await repository.check(0, 'main');
});

test('an approval counts up its stack and after a rebase, and lands by a squash that nobody checked', async () => {
  const repository = await startProject(daemon, undefined, 'master');
  repository.branch('lower', { a: 2 });
  await repository.accept();
  repository.branch('upper', { b: 3 });
  assert.deepEqual(Object.values((await repository.accept()).shots).map(({ status }) => status), ['passed', 'changed']);
  repository.branch('unrelated', { a: 2 }, 'master');
  await repository.check(1);
  repository.git('checkout', '-q', 'master');
  repository.commit();
  await repository.check(0);
  repository.git('rebase', '-q', 'master', 'upper');
  await repository.check(0);

  repository.git('checkout', '-q', 'master');
  repository.git('merge', '-q', '--squash', 'upper');
  repository.commit();
  const before = await repository.references();
  repository.branch('next', {});
  await repository.check(0);
  assert.deepEqual(await repository.references(), before);
  const { shots, branch } = await repository.check(0, 'master');
  assert.deepEqual([branch, shots.a.approval.landed, shots.b.approval.branch], ['main', true, 'upper']);
  assert.deepEqual(Object.values(await repository.references()).map(({ source, since }) => [source, since]), [['lower', repository.head], ['upper', repository.head]]);
});

test('landing spends an approval, and an old commit moves nothing back', async () => {
  const repository = await startProject(daemon);
  const root = repository.head;
  repository.branch('topic', { a: 2 });
  const { run } = await repository.accept();
  repository.git('checkout', '-q', 'main');
  repository.git('merge', '-q', 'topic');
  await repository.check(0);
  await repository.refuses(`undo --run ${run}`, /has landed/);
  const landed = await repository.references();
  await repository.check(0, root, '--update');
  assert.deepEqual(await repository.references(), landed);
  repository.git('checkout', '-q', 'main');
  repository.commit({ a: 1 });
  await repository.accept();
  repository.commit({ a: 2 });
  await repository.check(1);
});

test('of two branches that change a shot differently, the later to land is a conflict', async () => {
  const repository = await startProject(daemon);
  for (const [name, a] of [['red', 2], ['blue', 3]]) {
    repository.branch(name, { a }, 'main');
    await repository.accept();
  }
  repository.git('checkout', '-q', 'main');
  repository.git('merge', '-q', 'red');
  await repository.check(0);
  repository.git('merge', '-q', '--no-edit', '-Xtheirs', 'blue');
  const { a } = (await repository.check(1)).shots;
  assert.deepEqual(a.conflict, ['red', 'blue']);
  assert.match(a.summary, /conflict: red and blue have both changed it/);
});

test("rebasing and approving again promotes with no conflict, and main's newer rules stay", async () => {
  const repository = await startProject(daemon);
  repository.branch('topic', { a: 20, b: 20 });
  await repository.accept();
  repository.git('checkout', '-q', 'main');
  repository.commit({ a: 40 });
  await repository.accept();
  await daemon.ok('PATCH', '/v1/references', { project: repository.project, name: 'b', compare: { tolerance: 3 } });
  repository.git('rebase', '-q', '-Xtheirs', 'main', 'topic');
  await repository.accept();
  await repository.run(0, `promote --project ${repository.project} --branch topic`);
  const { a, b } = await repository.references();
  assert.deepEqual([a.source, b.source, b.compare], ['topic', 'topic', { tolerance: 3 }]);
});

test("--update on a branch, or on a fork's main, leaves the trunk alone", async () => {
  const repository = await startProject(daemon);
  const before = await repository.references();
  repository.branch('topic', { a: 2 });
  assert.match((await repository.run(0, 'check suite.json --store --update')).out, /^On topic /m);
  const fork = repository.clone('-b', 'main');
  fork.commit({ a: 3 });
  fork.write('.git/event.json', { repository: { default_branch: 'main' }, pull_request: { head: { repo: { full_name: 'other/game' } } } });
  const github = { GITHUB_HEAD_REF: 'main', GITHUB_BASE_REF: 'main', GITHUB_REPOSITORY: 'team/game', GITHUB_EVENT_PATH: fork.path('.git/event.json') };
  assert.equal((await fork.check(0, null, '--update', github)).branch, 'other/game:main');
  assert.deepEqual(await repository.references(), before);
});

test('a shot that a branch removes is no orphan once that is approved, and goes when it lands', async () => {
  const repository = await startProject(daemon);
  repository.setShots(['a']);
  repository.branch('tidy', {});
  const { run, orphans } = await repository.check(0);
  assert.deepEqual(orphans, ['b']);
  await repository.run(0, `approve --run ${run} --orphans`);
  assert.deepEqual(Object.keys(await repository.references()), ['a', 'b']);
  repository.git('checkout', '-q', 'main');
  repository.git('merge', '-q', 'tidy');
  assert.deepEqual([(await repository.check(0)).orphans, Object.keys(await repository.references())], [[], ['a']]);
});

test('a shallow clone works where it can, and otherwise says how to deepen it', async () => {
  const repository = await startProject(daemon);
  repository.branch('near', {});
  repository.branch('far', {});
  repository.commit();
  repository.git('checkout', '-q', 'main');
  repository.commit({ a: 2 });
  await repository.accept();
  for (let i = 0; i < 3; i++) repository.commit();
  for (const branch of ['near', 'main']) await repository.clone('--depth', '1', '-b', branch).check(0);
  const clone = repository.clone('--depth', '1', '-b', 'far');
  assert.match((await clone.check(2)).shots.a.summary, /git fetch --unshallow/);
  clone.git('fetch', '-q', '--unshallow');
  await clone.check(0);
});

test('with --branch, branches go by name alone', async () => {
  const repository = await startProject(daemon);
  const root = repository.head;
  repository.commit({ a: 2 });
  await repository.accept();
  const { baseline, branch } = await repository.check(1, root, '--branch old');
  assert.deepEqual([baseline, branch], [null, 'old']);
});
