// Replays seven generated games beside a peer, such as PCSX2's software renderer.
//
// DUMP_PEER names a program that takes `--threads N DUMP.gs`, draws every frame, and prints
// {"milliseconds": [one for each]}. Without it that column is left out. DUMPS names a folder whose
// plain dumps are timed instead; it is filled with the games if it does not exist.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import path from 'node:path';

import { BUILD } from './daemon.js';
import * as games from './dumps/games.js';

const { DUMP_PEER, DUMPS } = process.env;
const ROUNDS = 5;
const OURS = path.join(BUILD, 'bench-dump');

/** The sides take turns. For each, the mean over the frames of a frame's best time. @param {string[][]} commands */
function race(commands) {
  const rounds = Array.from({ length: ROUNDS }, () => commands.map(([program, ...words]) => JSON.parse(`${execFileSync(program, words)}`).milliseconds));
  return commands.map((_, side) => {
    /** @type {number[]} */
    const best = rounds[0][side].map((/** @type {number} */ _, /** @type {number} */ frame) => Math.min(...rounds.map((round) => round[side][frame])));
    return best.reduce((sum, ms) => sum + ms) / best.length;
  });
}

/** @param {string} title @param {string[]} files @param {string[]} ours @param {string[] | undefined} theirs */
function compare(title, files, ours, theirs) {
  console.log(`\n${title}`);
  const logs = files.map((file) => {
    const [own, other] = race([[...ours, file], ...(theirs ? [[...theirs, file]] : [])]);
    console.log(`  ${path.basename(file, '.gs').padEnd(34)}${own.toFixed(2).padStart(8)}${theirs ? `${other.toFixed(2).padStart(8)}  ${(other / own).toFixed(2)}` : ''}`);
    return Math.log(other / own);
  });
  if (theirs) console.log(`  ${'geometric mean'.padEnd(52)}${Math.exp(logs.reduce((sum, each) => sum + each) / logs.length).toFixed(2)}`);
}

const scratch = mkdtempSync(path.join(tmpdir(), 'refshot-bench-'));
try {
  const folder = DUMPS ?? path.join(scratch, 'games');
  if (!existsSync(folder)) {
    mkdirSync(folder);
    for (const [name, make] of Object.entries(games)) writeFileSync(path.join(folder, `${name}.gs`), make());
  }
  const files = readdirSync(folder).filter((name) => name.endsWith('.gs')).map((name) => path.join(folder, name));
  const counts = [...new Set([1, Math.min(4, availableParallelism())])].map(String);
  for (const threads of counts)
    compare(`Dumps on soft with ${threads} thread(s): ms a frame${DUMP_PEER ? ", the peer's, and their ratio" : ''}`, files,
      [OURS, '--threads', threads], DUMP_PEER ? [DUMP_PEER, '--threads', threads] : undefined);
  const many = ['--threads', counts[counts.length - 1]];
  if (spawnSync(OURS, ['--has-gpu']).status === 0)
    compare(`Dumps on gl: ms a frame, soft's with ${many[1]} thread(s), and their ratio`, files, [OURS, ...many, '--backend', 'gl'], [OURS, ...many]);
} finally {
  rmSync(scratch, { recursive: true });
}
