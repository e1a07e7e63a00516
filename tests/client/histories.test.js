// Random histories in real repositories, with every check and decision held against a plain model. HISTORIES sets how many.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { randomSource, startDaemon } from '../http/support/daemon.js';
import { startProject } from './support/repository.js';
import { ShotModel } from './support/review-model.js';

const daemon = await startDaemon();
const NAMES = ['a', 'b'];
const MOVES = 90;

class Team {
  branches = [];
  /** Failures, the latest last. */
  results = [];
  log = [];
  seen = { passed: 0, approved: 0, landed: 0, failed: 0, refused: 0 };

  constructor(repository, trunk, seed) {
    Object.assign(this, { repository, trunk, random: randomSource(seed * 7919) });
    this.models = Object.fromEntries(NAMES.map((name) => [name, new ShotModel(1, repository.head)]));
  }

  pick(items) {
    return items[this.random(items.length)];
  }

  /** The latest few are likeliest. */
  pickRecent(items) {
    return this.pick(items.slice(this.random(3) ? -3 : 0));
  }

  git(...words) {
    this.log.push(`git ${words.join(' ')}`);
    return this.repository.git(...words);
  }

  lines(...words) {
    return this.repository.git(...words).split('\n').filter(Boolean);
  }

  /** Git may find nothing to do, which is no fault. */
  attempt(verb, ...words) {
    try {
      this.git(verb, ...words);
    } catch {
      this.git('reset', '-q', '--hard');
    }
  }

  /** There are few greys, so that branches often arrive at the same picture. */
  edit(ref) {
    this.git('checkout', '-q', ref);
    const levels = this.random(5) ? { [this.pick(NAMES)]: 1 + this.random(6) } : {};
    this.log.push(`commit ${JSON.stringify(levels)}: ${this.repository.commit(levels).slice(0, 7)}`);
  }

  startBranch(from) {
    this.branches.push(`topic-${this.branches.length}`);
    this.git('branch', this.branches.at(-1), from);
    this.edit(this.branches.at(-1));
  }

  /** What a rebase keeps of a commit. */
  changeOf(commit) {
    const lines = this.lines('show', '-U0', '--format=+%s', commit).filter((line) => /^[+-]/.test(line));
    return lines.length > 1 ? lines.join() : commit;
  }

  placeOf(branch) {
    const own = this.lines('rev-list', 'HEAD', '--not', this.trunk);
    const carries = (approval) => own.includes(this.lines('rev-parse', approval.branch)[0]) || own.some((commit) => this.changeOf(commit) === this.changeOf(approval.commit));
    return { branch, commit: this.repository.head, ancestors: new Set(this.lines('rev-list', 'HEAD')), fork: this.lines('merge-base', 'HEAD', this.trunk)[0], carries };
  }

  async check(ref) {
    this.git('checkout', '-q', ref);
    const place = this.placeOf(this.branches.includes(ref) ? ref : null);
    const results = NAMES.map((name) => ({ name, ...this.models[name].check(place, JSON.parse(this.repository.read(`${name}.json`)).frames[0].clear[0]) }));
    this.log.push(`check ${place.commit.slice(0, 7)}: ${results.map(({ name, picture, passes }) => `${name}=${picture} ${passes ? 'passes' : 'fails'}`).join(', ')}`);
    const { run, shots, branch } = await this.repository.check(results.every(({ passes }) => passes) ? 0 : 1);
    this.log.push(`  was run ${run}`);
    assert.equal(branch, place.branch ?? 'main');
    for (const result of results) {
      const { status, approval } = shots[result.name];
      assert.equal(status, result.passes ? 'passed' : 'changed', result.name);
      this.seen[!result.passes ? 'failed' : approval?.landed ? 'landed' : approval ? 'approved' : 'passed']++;
      if (!result.passes) this.results.push({ ...result, run });
    }
  }

  async decide(action, result) {
    const model = this.models[result?.name];
    if (!result || (!result.place.branch && (action !== 'approve' || !model.isNewest(result)))) return;
    const route = `/v1/runs/${result.run}`;
    const { review } = (await daemon.get(route)).json().results.find(({ name }) => name === result.name);
    if (action === 'approve' ? review === 'approved' : action === 'undo' && !review) return;
    const isAllowed = model[action](result) ?? true;
    this.log.push(`${action} ${result.name} in run ${result.run}${isAllowed ? '' : ' is refused'}`);
    const reply = await daemon.request('POST', `${route}/${action}`, { names: [result.name] });
    assert.equal(reply.status, isAllowed ? 200 : 409, `${reply.bytes}`);
    this.seen.refused += !isAllowed;
  }

  async review(branch) {
    const known = this.results.length;
    await this.check(branch);
    for (const result of this.results.slice(known)) await this.decide('approve', result);
  }

  async land(branch) {
    this.git('checkout', '-q', this.trunk);
    const way = this.pick([['merge', '--no-ff', '--no-edit'], ['merge', '--no-edit'], ['merge', '--squash'], ['cherry-pick', '--no-commit']]);
    this.attempt(...way, '-Xtheirs', branch);
    if (this.lines('status', '--porcelain').length) this.repository.commit();
    if (this.random(3)) await this.check(this.trunk);
  }

  revert() {
    this.git('checkout', '-q', this.trunk);
    const commit = this.pick(this.lines('rev-list', '--no-merges', '--min-parents=1', '-n', '3', 'HEAD'));
    if (commit) this.attempt('revert', '--no-edit', '-Xtheirs', commit);
  }

  async move() {
    const branch = this.pickRecent(this.branches);
    const oldCommit = () => this.pick(this.lines('rev-list', '--first-parent', '-n', '5', this.trunk));
    await (branch ? this.pick([
      () => this.startBranch(this.random(3) ? this.trunk : oldCommit()),
      () => this.startBranch(branch),
      () => this.edit(this.random(4) ? branch : this.trunk),
      () => this.git('rebase', '-q', '-Xtheirs', this.trunk, branch),
      () => this.land(branch),
      () => this.land(branch),
      () => this.revert(),
      () => this.review(branch),
      () => this.review(branch),
      () => this.review(this.random(2) ? branch : this.trunk),
      () => this.check(branch),
      () => this.check(this.pick(this.branches)),
      () => this.check(this.trunk),
      () => this.check(oldCommit()),
      () => this.decide(this.pick(['approve', 'reject', 'undo']), this.pickRecent(this.results)),
      () => this.decide(this.pick(['approve', 'reject', 'undo']), this.pick(this.results)),
    ])() : this.startBranch(this.trunk));
  }
}

test('in random histories, every check and decision comes out as the rules say', async (t) => {
  const total = {};
  for (let seed = Number(process.env.FIRST_HISTORY ?? 1), left = Number(process.env.HISTORIES ?? 4); left-- > 0; seed++) {
    const trunk = seed % 2 ? 'main' : 'master';
    const team = new Team(await startProject(daemon, { a: 1, b: 1 }, trunk), trunk, seed);
    try {
      for (let move = 0; move < MOVES; move++) await team.move();
    } catch (error) {
      throw new Error(`history ${seed}: ${error.message.slice(0, 1500)}\n${team.log.join('\n')}`, { cause: error });
    }
    for (const [outcome, count] of Object.entries(team.seen)) total[outcome] = (total[outcome] ?? 0) + count;
  }
  t.diagnostic(JSON.stringify(total));
  assert.ok(Object.values(total).every((count) => count > 0), 'every outcome comes up');
});
