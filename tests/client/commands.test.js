// shot, put, maps and bisect; the private daemon; the terminal.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { test } from 'node:test';

import { BUILD, folderWith, startDaemon } from '../http/support/daemon.js';
import { Gltf, decodePng, encodePng, unlit } from '../http/support/files.js';
import { BLUE, RED, drawMap, scene, sprite } from '../http/support/maps.js';
import { SMALL, Workspace, hall, hallSuite } from './support/client.js';

const daemon = await startDaemon();

function texturedLevel(color) {
  const gltf = new Gltf();
  const model = gltf.finish([{ mesh: gltf.square({ material: 0 }) }], {
    materials: [unlit({ baseColorTexture: { index: 0 } })], textures: [{ source: 0 }], images: [{ uri: 'tex/mur%20b%C3%A9ton.PNG' }],
  });
  return {
    'level/scene.json': scene([{ name: 'sign', model: 'models\\sign.gltf', position: [0, 0, -300] }], SMALL),
    'level/models/sign.gltf': model,
    'level/models/tex/mur béton.PNG': encodePng(1, [[...color, 255]]),
    'level/notes.txt': 'not for the server',
  };
}

test('shot writes what the API gives, in the format that the name ends with', async () => {
  const space = new Workspace();
  await space.run(0, 'shot field -o out/field.png --step 3 --width 64 --height 56 --off fog');
  assert.deepEqual(space.read('out/field.png'), (await daemon.get('/v1/shot?map=field&step=3&width=64&height=56&off=fog')).bytes);
  await space.run(0, `shot field --buffer depth --width=8 -o depth.NPY --server ${daemon.url}`);
  assert.equal(space.read('depth.NPY').toString('latin1', 1, 6), 'NUMPY');
  await space.refuses('shot feild -o x.png', /feild is no file, and no map/);
  for (const words of ['shot . -o x.png', 'put here . --data store']) await space.refuses(words, /\. is a folder; name the model/);
  await space.refuses('shot field --step 99999 -o x.png', /step: 99999 is past the end/);
  await space.refuses('shot field --colour red', /no flag --colour/);
});

test('a map is sent with the files that it names, and only when the server lacks them', async () => {
  const uploads = [];
  const proxy = createServer((incoming, outgoing) => {
    if (incoming.method === 'PUT') incoming.on('data', (bytes) => uploads.push(bytes));
    const { method, headers } = incoming;
    incoming.pipe(request(daemon.url + incoming.url, { method, headers }, (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers))));
  }).listen(0, '127.0.0.1').unref();
  await once(proxy, 'listening');
  const centre = async (color) => {
    const { bytes } = await new Workspace(texturedLevel(color)).run(0, `shot level/scene.json --server http://127.0.0.1:${proxy.address().port}`);
    assert.deepEqual([...decodePng(bytes).frames[0].subarray(3 * (56 * 128 + 64)).subarray(0, 3)], color);
    return Buffer.concat(uploads.splice(0));
  };
  const sent = await centre([10, 20, 30]);
  assert.ok(sent.includes('sign.gltf') && !sent.includes('not for the server'));
  assert.equal((await centre([10, 20, 30])).length, 0);
  assert.ok((await centre([10, 20, 31])).length > 0);
});

test('put names a map, and maps lists and describes it', async () => {
  const space = new Workspace(texturedLevel([1, 2, 3]));
  const variables = { REFSHOT_SERVER: daemon.url };
  await space.run(0, ['put', 'my level', 'level/scene.json'], variables);
  assert.match((await space.run(0, 'maps', variables)).out, /^upload +my level$/m);
  const { objects, warnings } = (await space.run(0, ['maps', 'my level', '--json'], variables)).json();
  assert.deepEqual([objects[0].name, warnings], ['sign', []]);
  await space.refuses(`put field level/scene.json --server ${daemon.url}`, /read-only/);
});

test('bisect finds the first step, and then the first draw', async () => {
  const frame = (color) => ({ draws: ['sky', 'crate', 'hud'].map((name, i) => sprite([i, 0, i + 1, 1], { color: name === 'crate' ? color : RED }, { name })) });
  const map = (...colors) => drawMap([], { frames: colors.map(frame) });
  const space = new Workspace({ 'a.json': map(RED, RED, RED, RED, RED), 'b.json': map(RED, BLUE, RED, RED, BLUE), 'c.json': map(RED, RED) });
  const { step, draw, draws } = (await space.run(1, 'bisect a.json b.json --json')).json();
  assert.deepEqual([step, draw, draws[0].name], [1, 1, 'crate']);
  assert.match((await space.run(1, 'bisect a.json b.json --from 2')).out, /step 4, draw 1/);
  assert.match((await space.run(0, 'bisect a.json b.json --from 2 --to 3')).out, /the same from step 2 to step 3/);
  assert.match((await space.run(1, 'bisect a.json c.json')).out, /the last of c\.json/);
});

test('Ctrl-C stops the private daemon, and removes its store', async () => {
  const TMPDIR = folderWith();
  const shots = [{ name: 'first' }, { name: 'slow', map: 'cutscene', step: 2000, backend: 'reference' }];
  const space = new Workspace({ 'hall.json': hall(), 'suite.json': hallSuite(shots) });
  await space.check(0, '--update --filter first');
  const child = space.start(['check', 'suite.json'], { TMPDIR });
  await once(child.stdout, 'data');
  const id = execFileSync('ps', ['-o', 'pid=', '--ppid', `${child.pid}`]).toString().trim();
  assert.equal(readFileSync(`/proc/${id}/comm`, 'utf8'), 'refshotd\n');
  child.kill('SIGINT');
  assert.deepEqual(await once(child, 'exit'), [null, 'SIGINT']);
  assert.deepEqual([existsSync(`/proc/${id}`), readdirSync(TMPDIR)], [false, []]);
});

test('a terminal gets a bar and colour, unless NO_COLOR is set; a pipe gets plain lines', async () => {
  const space = new Workspace({ 'hall.json': hall(), 'suite.json': hallSuite([{ name: 'a' }, { name: 'b' }]) });
  const onTerminal = (env) => execFileSync('script', ['-qc', `${BUILD}/refshot check suite.json`, '/dev/null'], { cwd: space.folder, env }).toString();
  const text = onTerminal({ TERM: 'xterm' });
  assert.ok(text.includes('\x1b[33mnew') && text.includes('] 1/2'), text);
  assert.ok(!onTerminal({ TERM: 'xterm', NO_COLOR: '1' }).includes('\x1b[33m'));
  const { out, err } = await space.run(1, 'check suite.json');
  assert.deepEqual([out.includes('\x1b'), err], [false, '']);
});

test('every command has help with examples', async () => {
  const space = new Workspace();
  const names = [...(await space.run(0, '--help')).out.matchAll(/^ {2}(\w+) +[A-Z]/gm)].map(([, name]) => name);
  assert.equal(names.length, 18);
  for (const name of names) assert.match((await space.run(0, `${name} --help`)).out, new RegExp(`Examples:\n  refshot ${name} `));
  await space.refuses('frobnicate', /no command "frobnicate"/);
});
