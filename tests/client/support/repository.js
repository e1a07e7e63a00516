// A real git repository whose shots are flat colours, and a client that checks it against a store.
import { execFileSync } from 'node:child_process';

import { folderWith } from '../../http/support/daemon.js';
import { drawMap, grey } from '../../http/support/maps.js';
import { Workspace } from './client.js';

/** Whatever the machine's own settings for git are, they are left out. */
export const PLAIN_GIT = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_SYSTEM: '/dev/null' };
let [projects, clock] = [0, 1700000000];

export class Repository extends Workspace {
  /** `levels` has each shot's grey by its name. Without it the folder is left empty, for a clone. */
  constructor(daemon, levels, trunk = 'main') {
    super();
    this.daemon = daemon;
    if (!levels) return;
    this.project = `project-${++projects}`;
    this.git('init', '-q', '-b', trunk);
    this.write('.gitignore', 'refshot-out\n');
    this.setShots(Object.keys(levels));
    this.commit(levels);
  }

  /** Each command is a minute after the last. */
  git(...words) {
    const date = `${(clock += 60)} +0000`;
    const env = { ...process.env, ...PLAIN_GIT, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    return execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...words],
      { cwd: this.folder, env, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  get head() {
    return this.git('rev-parse', 'HEAD');
  }

  /** Says which shots the suite has. */
  setShots(names) {
    this.write('suite.json', { name: this.project, shots: names.map((name) => ({ name, map: `${name}.json` })) });
  }

  commit(levels = {}) {
    for (const [name, level] of Object.entries(levels)) this.write(`${name}.json`, drawMap([], { clear: grey(level) }));
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', `change ${clock}`);
    return this.head;
  }

  branch(name, levels, from = 'HEAD') {
    this.git('checkout', '-q', '-b', name, from);
    return this.commit(levels);
  }

  clone(...flags) {
    const copy = Object.assign(new Repository(this.daemon), { project: this.project, folder: folderWith() });
    copy.git('clone', '-q', ...flags, `file://${this.folder}`, '.');
    return copy;
  }

  start(words, variables) {
    return super.start(words, { ...PLAIN_GIT, REFSHOT_SERVER: this.daemon.url, ...variables });
  }

  /** With a ref, that is checked out first. */
  check(code, ref, flags = '', variables = {}) {
    if (ref) this.git('checkout', '-q', ref);
    return super.check(code, `--store ${flags}`.trim(), variables);
  }

  /** Checks, which must fail, and approves the run. */
  async accept(ref) {
    const report = await this.check(1, ref);
    await this.run(0, `approve --run ${report.run}`);
    return report;
  }

  async references(branch = 'main') {
    const { references } = (await this.daemon.get(`/v1/references?project=${this.project}&branch=${branch}`)).json();
    return Object.fromEntries(references.map((reference) => [reference.name, reference]));
  }
}

/** One whose trunk has its first references. */
export async function startProject(daemon, levels = { a: 1, b: 1 }, trunk = 'main') {
  const repository = new Repository(daemon, levels, trunk);
  await repository.check(0, null, '--update');
  return repository;
}
