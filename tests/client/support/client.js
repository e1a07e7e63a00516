// Runs the real client in a folder, as a user or a CI job does.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

import { BUILD, asBody, folderWith } from '../../http/support/daemon.js';
import { RED, grey, scene, wall } from '../../http/support/maps.js';

export class Workspace {
  constructor(files) {
    this.folder = folderWith(files);
  }

  path(name) {
    return path.join(this.folder, name);
  }

  read(name) {
    return readFileSync(this.path(name));
  }

  write(name, content) {
    writeFileSync(this.path(name), asBody(content));
  }

  list(name) {
    return readdirSync(this.path(name)).sort();
  }

  /** Without the variables of the CI job that may be running these tests. */
  start(words, variables = {}) {
    const inherited = Object.entries(process.env).filter(([name]) => !/^(REFSHOT_|GITHUB_|CI)/.test(name));
    const env = { ...Object.fromEntries(inherited), ...variables };
    return spawn(path.join(BUILD, 'refshot'), words, { cwd: this.folder, env });
  }

  /** Asserts the exit code. `words` is an array, or text to split at spaces. */
  async run(code, words, variables) {
    const child = this.start(Array.isArray(words) ? words : words.split(' '), variables);
    const [out, err] = [child.stdout, child.stderr].map(async (stream) => Buffer.concat(await stream.toArray()));
    await once(child, 'close');
    const result = { bytes: await out, out: `${await out}`, err: `${await err}`, json: () => JSON.parse(result.out) };
    assert.equal(child.exitCode, code, `${words}\n${result.out.slice(0, 2000)}${result.err}`);
    assert.doesNotMatch(result.err, /Sanitizer|runtime error/);
    return result;
  }

  async refuses(words, message) {
    assert.match((await this.run(2, words)).err, message);
  }

  /** The JSON of a check of suite.json, with its results by name. */
  async check(code, flags = '', variables = {}) {
    const report = (await this.run(code, `check suite.json --json ${flags}`.trim(), variables)).json();
    return { ...report, shots: Object.fromEntries(report.results.map((result) => [result.name, result])) };
  }
}

export const SMALL = { width: 128, height: 112 };

/** A small red crate before a grey wall. */
export function hall(crate = {}, more = {}) {
  const objects = [wall('wall', 2000, grey(200)), crate && wall('crate', 1000, RED, { scale: 0.25, ...crate })];
  return scene(objects.filter(Boolean), { ...SMALL, ...more });
}

export const MOVED = { position: [20, 0, -1000] };

export function hallSuite(shots = [{ name: 'hall' }], more = {}) {
  return { name: 'demo', maps: { hall: 'hall.json' }, defaults: { map: 'hall' }, shots, ...more };
}
