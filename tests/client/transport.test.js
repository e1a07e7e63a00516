// The client behind a proxy: one with a private CA, and one that is too busy.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { test } from 'node:test';

import { startDaemon } from '../http/support/daemon.js';
import { makeCertificate } from '../http/support/servers.js';
import { Workspace } from './support/client.js';

const daemon = await startDaemon();

function forward(request, reply) {
  request.pipe(http.request(daemon.url + request.url, { method: request.method, headers: request.headers },
    (answer) => answer.pipe(reply.writeHead(answer.statusCode, answer.headers))));
}

async function portOf(t, server) {
  t.after(() => server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

test('a private CA is trusted through the variables that curl reads', async (t) => {
  const space = new Workspace();
  makeCertificate(space.folder);
  const words = `maps --server https://127.0.0.1:${await portOf(t, https.createServer({ key: space.read('key'), cert: space.read('certificate') }, forward))}`;
  const unset = { SSL_CERT_FILE: '', CURL_CA_BUNDLE: '' };
  assert.match((await space.run(2, words, unset)).err, /certificate/);
  for (const name of Object.keys(unset)) assert.match((await space.run(0, words, { ...unset, [name]: space.path('certificate') })).out, /field/);
});

test("a proxy's 429 and bare 503 are tried again", async (t) => {
  const refusals = [429, 503];
  const port = await portOf(t, http.createServer((request, reply) => (refusals.length ? reply.writeHead(refusals.shift()).end('busy') : forward(request, reply))));
  assert.match((await new Workspace().run(0, `maps --server http://127.0.0.1:${port}`)).out, /field/);
  assert.deepEqual(refusals, []);
});
