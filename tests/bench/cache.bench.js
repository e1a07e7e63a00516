// A repeated shot against nginx serving the same file, with wrk on loopback. nginx has one worker, as the daemon has one thread for sockets.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { withDaemon } from './daemon.js';

const ROUNDS = 3;

/** @param {string} url */
function rateOf(url) {
  const report = execFileSync('wrk', ['--threads', '1', '--connections', '16', '--duration', '2s', url], { encoding: 'utf8' });
  if (/Non-2xx|errors/.test(report)) throw new Error(report);
  return Number(/Requests\/sec:\s*([\d.]+)/.exec(report)[1]);
}

const free = net.createServer().listen(0, '127.0.0.1');
await once(free, 'listening');
const address = `127.0.0.1:${free.address().port}`;
await once(free.close(), 'close');
const folder = mkdtempSync(path.join(tmpdir(), 'refshot-bench-'));
chmodSync(folder, 0o755);
const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`).join(' ');
writeFileSync(path.join(folder, 'nginx.conf'),
  `daemon off; master_process off; pid pid; events {} http { access_log off; sendfile on; tcp_nopush on; keepalive_requests 1000000; ${paths} server { listen ${address}; root .; } }`);
const nginx = spawn('/usr/sbin/nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'log'], { stdio: 'inherit' });
try {
  await sleep(500);
  await withDaemon({}, [], async (url) => {
    for (const map of ['field', 'rooms']) {
      const shot = `${url}/v1/shot?map=${map}`;
      const png = Buffer.from(await (await fetch(shot)).arrayBuffer());
      writeFileSync(path.join(folder, `${map}.png`), png);
      let [ours, theirs] = [0, 0];
      for (let round = 0; round < ROUNDS; round++) [ours, theirs] = [Math.max(ours, rateOf(shot)), Math.max(theirs, rateOf(`http://${address}/${map}.png`))];
      console.log(`${map} again, ${Math.round(png.length / 1000)} kB: ${Math.round(ours)} a second; nginx ${Math.round(theirs)}: ${(ours / theirs).toFixed(2)} times (target 0.5)`);
    }
  });
} finally {
  nginx.kill();
  await once(nginx, 'exit');
  rmSync(folder, { recursive: true });
}
