// The installed programs, from a folder that knows nothing of the checkout.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync, renameSync } from 'node:fs';
import path from 'node:path';
import test from 'node:test';

import { folderWith } from '../http/support/daemon.js';
import { decodePng } from '../http/support/files.js';

const make = (...words) => execFileSync('make', ['--silent', '--old-file=all', `BUILD=${process.env.BUILD || 'build'}`, ...words], { env: { PATH: process.env.PATH } });

test('make install stages a tree that imports and draws from wherever it is moved to', () => {
  const [stage, home] = [folderWith(), folderWith({ 'tent.obj': readFileSync('tests/portability/tent.obj') })];
  make('install', `DESTDIR=${stage}`, 'PREFIX=/opt/my tools');
  assert.match(readFileSync(`${stage}/opt/my tools/lib/systemd/system/refshotd.service`, 'utf8'), /^ExecStart="\/opt\/my tools\/bin\/refshotd" /m);
  renameSync(`${stage}/opt/my tools`, `${home}/moved`);
  const picture = decodePng(execFileSync('moved/bin/refshot', ['shot', 'tent.obj', '--buffer', 'id', '-o', '-'], { cwd: home }));
  assert.deepEqual([picture.width, picture.frames[0].some(Boolean)], [512, true]);

  const manual = readFileSync(`${home}/moved/share/man/man1/refshot.1`, 'utf8');
  for (const [, command] of `${execFileSync(`${home}/moved/bin/refshot`, ['--help'])}`.matchAll(/^ {2}(\w+) {2}/gm)) assert.match(manual, new RegExp(`^\\.B.* ${command}\\b`, 'm'));
  make('uninstall', `PREFIX=${home}/moved`);
  assert.deepEqual(readdirSync(path.join(home, 'moved'), { recursive: true, withFileTypes: true }).filter((entry) => !entry.isDirectory()), []);
});
