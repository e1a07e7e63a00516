// A daemon of a benchmark's own, on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

export const BUILD = path.resolve(process.env.BUILD || 'build');

/**
 * Runs `work` against a fresh daemon that serves the files as maps.
 * @template T
 * @param {Record<string, Buffer>} files
 * @param {string[]} flags
 * @param {(url: string, pid: number) => T | Promise<T>} work
 */
export async function withDaemon(files, flags, work, build = BUILD) {
  const folder = mkdtempSync(path.join(tmpdir(), 'refshot-bench-'));
  for (const [name, bytes] of Object.entries(files)) writeFileSync(path.join(folder, name), bytes);
  const words = ['--port', '0', '--data', path.join(folder, 'data'), '--maps', folder, '--log', 'off', ...flags];
  const daemon = spawn(path.join(build, 'refshotd'), words, { stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    return await work(/http\S+/.exec(await once(daemon.stdout, 'data'))[0], daemon.pid);
  } finally {
    daemon.kill();
    await once(daemon, 'exit');
    rmSync(folder, { recursive: true });
  }
}
