// Runs the shell and JSON examples of the README and the docs, each page from its top in a new folder.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import test from 'node:test';

import { MOVED, Workspace, hall, hallSuite } from '../client/support/client.js';
import { BUILD, startDaemon } from '../http/support/daemon.js';
import { Gltf, encodePng } from '../http/support/files.js';
import { Dump, showing } from '../http/support/gs.js';
import { GREEN, RED, cube, scene, wall } from '../http/support/maps.js';
import { Rom, object, stream } from '../http/support/rom.js';

const PAGES = ['README.md', ...readdirSync('docs').filter((name) => name.endsWith('.md')).map((name) => `docs/${name}`)];
const blocksOf = (text, language) => [...text.matchAll(/^ *```(\w*)\n(.*?)^ *```/gms)].filter((block) => block[1] === language).map((block) => block[2]);

/** These build, install or need root. Of `make`, only the targets are checked. */
const NOT_RUN = /^(\w+=\S+ )*(make|sudo|sudoedit) |docker compose/;

function model() {
  const gltf = new Gltf();
  const animations = [gltf.animation('Run', 0, 'translation', [0, 2], [[0, 0, 0], [1, 0, 0]])];
  const text = JSON.stringify(gltf.finish([{ name: 'flag', mesh: gltf.square() }], { animations }));
  const json = Buffer.from(text.padEnd((text.length + 3) & ~3));
  return Buffer.concat([Buffer.from(Uint32Array.of(0x46546c67, 2, 20 + json.length, json.length, 0x4e4f534a).buffer), json]);
}

function dump(color) {
  const made = new Dump();
  for (let step = 0; step < 4; step++) made.sprite([0, 0, 9 + step, 9], { color }).vsync(showing({ fbw: 10, width: 640, height: 448 }));
  return execFileSync('zstd', { input: made.bytes });
}

/** The files that examples take to be the reader's own. */
function readersFolder(text) {
  const workspace = new Workspace({
    ...Object.fromEntries(['level.glb', 'level/level.glb', 'levels/town.glb'].map((name) => [name, model()])),
    'frame.gs.zst': dump(RED),
    'port.gs': dump(GREEN),
    'hack.sfc': new Rom().room(0x12, stream({ lists: [[object(0x33, 20, 20)]] })).bytes,
    'hall.json': hall(),
    'screenshot.png': encodePng(1, [RED]),
    'suite.json': hallSuite(),
    'spires.json': blocksOf(text, 'json')[0] ?? '',
    'out/title.png': encodePng(1, [RED]),
    '.curlrc': 'fail-with-body\nsilent\nshow-error\n',
  });
  symlinkSync(BUILD, workspace.path('build'));
  symlinkSync(path.resolve('clients'), workspace.path('clients'));
  return workspace;
}

class Shell {
  constructor(workspace) {
    this.workspace = workspace;
    this.printed = '';
    this.env = { PATH: `${BUILD}:${process.env.PATH}`, CURL_HOME: workspace.folder };
  }

  /** A line that starts a daemon takes the place of the one before it, on a free port. */
  async serve(words) {
    await this.daemon?.stop();
    const flags = words.map((word, i) => (words[i - 1] === '--maps' ? this.workspace.path(word) : word));
    this.daemon = await startDaemon(flags, { ...this.env, REFSHOT_DATA: this.workspace.path('refshot-data') });
    this.port = new URL(this.daemon.url).port;
  }

  bash(line, status = 0) {
    const result = spawnSync('bash', ['--norc', '-o', 'pipefail', '-c', line.replaceAll(':8152', `:${this.port}`)], { cwd: this.workspace.folder, env: this.env, encoding: 'utf8' });
    assert.equal(result.status, status, `${line}\n${result.stdout.slice(0, 999)}${result.stderr}`);
    return result.stdout;
  }

  async run(line) {
    const [command, comment = ''] = line.split(/ +# /);
    if (/^build\/refshotd(?!.*--backup)/.test(command)) return this.serve(command.split(' ').slice(1));
    if (command.startsWith('export ')) {
      this.env = Object.fromEntries(this.bash(`${command}; env -0`).split('\0').filter(Boolean).map((pair) => pair.split(/=(.*)/s, 2)));
      return undefined;
    }
    const fails = comment.startsWith('after a change: fails');
    if (fails) this.workspace.write('hall.json', hall(MOVED));
    this.printed += this.bash(command, Number(fails || comment.startsWith('exits with 1')));
    const [, picture] = /-o (\S+\.png)/.exec(command) ?? [];
    return picture && assert.equal(this.workspace.read(picture).toString('latin1', 1, 4), 'PNG', line);
  }
}

function assertTargetsExist(line) {
  const [, target] = /\bmake ([a-z]+)( |$)/.exec(line) ?? [];
  if (target) assert.match(readFileSync('Makefile', 'utf8'), new RegExp(`^${target}:`, 'm'), line);
}

/** An example is a suite, a map, or a part of a scene. */
function useJson(shell, source) {
  const example = JSON.parse(source.trimStart().startsWith('{') ? source : `{${source}}`);
  const { workspace } = shell;
  if (example.shots) {
    workspace.write('example.json', example);
    return shell.bash('refshot check example.json --update && refshot check example.json');
  }
  const plain = scene([wall('wall', 900)], { steps: 300 });
  if (example.plate) {
    shell.bash('refshot shot hall.json -o hall.png && refshot shot hall.json --buffer depth -o hall-depth.npy');
    plain.objects = [example];
  } else if (example.keys) {
    plain.objects.push({ mesh: cube(9), position: example });
  } else {
    Object.assign(plain, example);
  }
  workspace.write('example.json', example.kind ? source : plain);
  return shell.bash('refshot shot example.json -o example.png');
}

const anchorOf = (heading) => heading.toLowerCase().replace(/[^\w -]/g, '').replaceAll(' ', '-');

for (const page of PAGES) {
  const text = readFileSync(page, 'utf8');

  test(`${page}: its links lead somewhere, and its examples work`, async () => {
    for (const [, file, anchor] of text.matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)) {
      const target = file ? path.join(path.dirname(page), file) : page;
      assert.ok(existsSync(target), target);
      if (anchor) assert.ok([...readFileSync(target, 'utf8').matchAll(/^#+ (.*)/gm)].some(([, heading]) => anchorOf(heading) === anchor), `${target}#${anchor}`);
    }
    const workspace = readersFolder(text);
    for (const block of blocksOf(text, 'sh')) {
      const shell = new Shell(workspace);
      await shell.serve([]);
      await shell.daemon.put('fox', model());
      for (const line of block.trim().split('\n')) await (NOT_RUN.test(line) ? assertTargetsExist(line) : shell.run(line));
      const [, shown] = /^```\n\n.* of those prints:\n\n```\n([^`]*)/.exec(text.slice(text.indexOf(block) + block.length)) ?? [];
      if (shown) assert.ok(shell.printed.includes(shown), `${shown}is not in\n${shell.printed}`);
      await shell.daemon.stop();
      rmSync(workspace.path('refshot-data'), { recursive: true });
    }
    for (const block of blocksOf(text, 'json')) useJson(new Shell(workspace), block);
  });
}
