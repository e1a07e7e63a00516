// Writes each target's seeds into the folder that is the argument.
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

import { PNG } from 'pngjs';

import { Gltf } from '../http/support/files.js';
import { gameFrame } from '../http/support/game.js';
import { Dump, MEMORY, PSM, SPRITE, STRIP, USUAL, longs, savestateOf, showing, tag, words } from '../http/support/gs.js';
import { RED, SHADES, cube, drawMap, scene, sprite, texture, wall } from '../http/support/maps.js';
import { asGlb } from '../http/support/models.js';
import { encodeBlockDds, encodeDds } from '../http/support/pictures.js';
import { Rom, object, offsetOf, stream } from '../http/support/rom.js';

const folder = process.argv[2];

function save(target, seeds) {
  mkdirSync(path.join(folder, target), { recursive: true });
  seeds.forEach((seed, i) => writeFileSync(path.join(folder, target, `seed-${i}`), seed));
}

const examples = readdirSync('docs').filter((name) => name.endsWith('.md'))
  .flatMap((name) => [...readFileSync(`docs/${name}`, 'utf8').matchAll(/```json\n(.*?)```/gs)])
  .map(([, text]) => (text.startsWith('"') ? `{"kind": "scene", ${text}}` : text));
const textures = { t: texture(2, [RED, RED, RED, RED], { mipmaps: true }), z: { ...texture(1, [[7]]), format: 'z8' } };
const stages = { texture: { source: 't', mip: 'linear', wrap: ['mirror', { mode: 'region_repeat', min: 1, max: 1 }] }, z_texture: { source: 'z' }, depth: {}, blend: {}, fog: { color: RED, mode: 'z' } };
const drawn = drawMap([sprite([0, 0, 8, 8], {}, stages, [0, 0, 2, 2]), sprite([1, 1, 4, 4], {}, { prim: 'lines', antialias: 'all', texture: { source: '@frame', rect: [1, 1, 3, 3] } })], { textures });
const staged = scene([wall('wall', 900), { name: 'box', mesh: cube(50), shadow: true, position: { keys: [[0, [0, 0, -400]], [9, [9, 0, -300]]] } }],
  { width: 64, height: 48, steps: 10, shades: SHADES, effects: { feedback: {}, noise: {} } });
const buffer = { fbp: 1, fbw: 2, psm: 0 };
const inMemory = { kind: 'draw', width: 8, height: 8, memory: {}, frames: [{
  display: { front: { ...buffer, rect: [1, 1, 9, 9], at: [1, 1] }, back: buffer, weight: 'alpha' },
  after: [{ copy: { from: { ...buffer, rect: [0, 0, 40, 9] }, to: { ...buffer, at: [3, 3] } } }, { load_palette: { ...buffer, entries: 16, row: [0, 1], offset: 2 } }],
  draws: [sprite([0, 0, 70, 8], {}, { frame: buffer, z_buffer: buffer, depth: {}, texture: { source: '@memory', size: [8, 8], buffers: [{ ...buffer, psm: 20 }], palette: { bits: 16 } } })],
}] };
save('map', [...examples, ...[drawn, staged, inMemory].map((map) => JSON.stringify(map))]);

const picture = (colorType) => PNG.sync.write({ width: 9, height: 5, data: Buffer.from(Array.from({ length: 180 }, (_, i) => 7 * i)) }, { colorType, deflateLevel: 0 });
const header = "{'descr': '<u4', 'fortran_order': False, 'shape': (2, 3), }\n";
save('picture', [...[0, 2, 6].map(picture), Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00${String.fromCharCode(header.length)}\x00${header}`, 'latin1'), Buffer.alloc(24)])]);

const gltf = new Gltf();
const rows = (...row) => Array(4).fill(row);
const skinned = gltf.square({ material: 0, targets: [{ POSITION: gltf.accessor(rows(0, 1, 0)) }] },
  { JOINTS_0: gltf.accessor(rows(0, 1, 0, 0), Uint8Array), WEIGHTS_0: gltf.accessor(rows(0.5, 0.5, 0, 0)), COLOR_0: gltf.accessor(rows(9, 9, 9, 9), Uint8Array, { normalized: true }) });
const sparse = { count: 1, indices: { bufferView: 1, componentType: 5121 }, values: { bufferView: 0 } };
const instances = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: gltf.accessor(rows(1, 2, 3), Float32Array, { sparse }) } } };
const use = { index: 0, extensions: { KHR_texture_transform: { rotation: 1, scale: [2, 2] } } };
const parts = {
  animations: [gltf.animation('a', 1, 'rotation', [0, 1], rows(0, 0, 0, 1).slice(2)), gltf.animation('b', 0, 'weights', [0], [0, 1, 0], 'CUBICSPLINE')],
  skins: [{ joints: [1, 2], inverseBindMatrices: gltf.accessor(rows(...Array(16).keys()).slice(2)) }],
  materials: [{ alphaMode: 'MASK', emissiveFactor: [1, 0, 0], emissiveTexture: use, pbrMetallicRoughness: { baseColorTexture: use } }],
  textures: [{ source: 0, sampler: 0 }], images: [{ bufferView: 0 }], samplers: [{ minFilter: 9728 }], cameras: [{ perspective: { yfov: 1 } }],
};
const level = gltf.finish([{ mesh: skinned, skin: 0 }, { children: [2], extras: { a: [1] } }, { camera: 0, mesh: gltf.square({ mode: 5 }), extensions: instances }], parts);
const meshopt = { EXT_meshopt_compression: { buffer: 0, byteLength: 48, byteStride: 12, count: 4, mode: 'ATTRIBUTES', filter: 'EXPONENTIAL' } };
const packed = { ...level, bufferViews: level.bufferViews.map((view, i) => (i ? view : { ...view, extensions: meshopt })) };
const obj = 'mtllib a.mtl\no a\nv 0 0 0 1 0 0\nv 3 0 0\nv 3 3 0 1\nv 1 1 0\nv 0 3 0\nvt 0 1\nvn 0 0 1\n#MRGB ff112233\nvc 1 2 3\nusemtl m\nf 1/1/1 2/1/1 3//1 -2 5\ng b\nl 1 2\nf 1 2 \\\n3';
const mtl = 'newmtl m\nKd 1 0.5 0\nKe 1\nd -halo 0.5\nTr 0.2\nmap_Kd -s 2 2 -o 1 -clamp on "a b.png"\nmap_d k.png\nbump b.png';
save('model', [JSON.stringify(level), asGlb(level), asGlb(packed), `${obj}\n%%\n${mtl}`, encodeDds(2, rows(1, 2, 3, 4)),
  ...['DXT1', 'DXT3', 'DXT5'].map((name) => encodeBlockDds(2, rows(1, 2, 3, 4), name))]);

const shot = '{"map":"m","width":8,"height":8}';
const image = picture(6).toString('base64');
save('request', [
  `PUT /v1/maps/m ${JSON.stringify(staged)}\nGET /v1/shot?map=m&step=2&eye=1,2,3&target=0,0,-9&fov=50&off=fog&hide=wall&aspect=4:3&format=tar&upto=2`,
  `POST /v1/pixel?x=1&y=2 ${JSON.stringify(drawn)}\nPOST /v1/drawlist ${JSON.stringify(inMemory)}\nPOST /v1/shot?format=gs ${JSON.stringify(drawMap([sprite([0, 0, 4, 4])]))}`,
  'GET /v1/clip?map=m&from=1&to=2\nGET /v1/draws?map=m\nGET /v1/view?map=m\nGET /v1/maps\nDELETE /v1/maps/a%20b',
  'GET /v1/shot?map=rooms&room=0x001&flags=0x100&open_doors=0,1&dark_world=true&layer_mode=4&width=8&height=8&format=json',
  `POST /v1/runs {"project":"p","branch":"b"}\nPOST /v1/runs/1/results {"name":"a","shot":${shot},"compare":{"masks":[[0,0,1,1],"wall"],"threshold":0.1}}`,
  'POST /v1/runs/1/finish {"names":["a"]}\nPOST /v1/runs/1/approve {"dry_run":true}\nPOST /v1/runs/1/undo\nPOST /v1/promote {"project":"p","branch":"b"}\nPOST /v1/prune {"keep":3}',
  'GET /v1/runs?project=p&limit=2\nGET /v1/references?project=p\nGET /v1/history?project=p&name=a\nGET /v1/grid?project=p\nGET /v1/images/00\nGET /web/main.js',
  'GET /v1/events?map=lighthouse&kind=draw,copy&register=TEX0.PSM=PSMT8,ALPHA=0x44&format=PSMT8&address=0x3200&rect=1,2,300,400&offset=1&limit=2&brief=true',
  'GET /v1/texture?map=lighthouse&draw=1&level=0&as=indices&format=npy\nGET /v1/shot?map=lighthouse&event=2&memory=1,1,PSMT4&width=8&height=8&follow=false',
  `POST /v1/compare {"image":"${image}","reference":{"image":"${image}"},"compare":{"tolerance":1}}`,
]);

const objects = stream({ floors: 0xe1, layout: 2, lists: [[object(1, 6, 4, 3), object(0x219, 8, 12)], [object(0xc1, 9, 9, 5)], [object(0x137, 40, 12)]], doors: [[0, 6, 0x40], [2, 1, 0x1c]] });
save('room', [Buffer.concat([Buffer.of(4, 0x1c, 0x1b), objects])]);

const rom = new Rom().room(1, objects, { palette: 3, blockset: 5 }).blocks([[1, 8]]).torches([[1, 6]]);
writeFileSync(path.join(folder, 'base.sfc'), rom.bytes);
const { streams, headers, headerData, layouts, mainBlocksets, roomBlocksets, sheets, paletteSets, heap } = rom.places;
const sites = [0x7fd9, 0x874c, 0x882d, 0x8896, 0x88c1, 0xb5dd, 0xb5e7, 0xb626, 0x15afa, 0x6237, 0x6246, 0x6790, 0x6795, 0x679a, 0x10275, 0x8002, rom.free - objects.length,
  ...[streams + 3, headers + 2, headerData + 14, layouts + 6, mainBlocksets + 40, roomBlocksets + 20, ...sheets.map((table) => table + 0x5c), paletteSets + 12, 0x1bec4b + 32, heap, 0x04f1cd, 0x04f1de, 0x04f36a, 0x02c813].map(offsetOf)];
save('rom', sites.map((site) => Buffer.from([1, 0, ...Array.from({ length: 8 }, (_, i) => site + i).flatMap((at) => [at, at >> 8, at >> 16, rom.bytes[at]])])));

const corners = [0, 1, 2, 3].map((i) => ({ x: 20 * (i & 1), y: 9 * i, z: i, u: 9 * i, v: i, s: i, t: 1, q: 1 + i }));
const layout = (psm) => ({ bp: 64, bw: 2, psm });
const programs = [
  (dump) => dump.upload(layout(PSM.T4), [1, 1, 40, 5], Buffer.alloc(100, 0x21)).copy(layout(PSM.T8), [0, 0, 33, 9], layout(PSM.CT16), [1, 1]).upload(layout(PSM.CT24), [0, 0, 9, 2], Buffer.alloc(54)),
  (dump) => dump.set({ TEX1: { mxl: 2, mmin: 5, mtba: 1 }, CLAMP: { wms: 2, wmt: 3 }, TEXCLUT: { cbw: 1 }, TEX0: { psm: PSM.T8, tbw: 2, tw: 5, th: 5, cld: 1 } }).draw({ type: STRIP, tme: 1, iip: 1, abe: 1, fge: 1 }, corners),
  (dump) => dump.set({ ZBUF: { zbp: 0 }, TEST: { ate: 1, zte: 1, ztst: 2 }, TEX0: { tbw: 1, tw: 6, th: 6 } }).draw({ type: SPRITE, tme: 1, fst: 1 }, corners).draw({ type: 2, aa1: 1 }, corners),
  (dump) => dump.send([tag(1, 1, [0, 1, 5, 5]), longs([SPRITE, 99, 0, 0x1000100]), tag(1, 0, [2, 1, 3, 4], { prim: 0 }), words(Array(16).fill(99))]),
].map((program) => (options) => program(new Dump(options).set({ SCISSOR: { x1: 99, y1: 63 }, FRAME: { fbw: 1 }, XYOFFSET: {} })));
const packetsOf = (dump) => Buffer.concat(dump.parts.slice(3).filter((part) => part.length >= 16));
save('gif', programs.map((make) => packetsOf(make())));
save('inspect', [gameFrame(new Dump().set(USUAL)), ...programs.map((make) => make())].map(packetsOf));
const { 'GS.bin': state, 'PCSX2 Internal Structures.dat': inside } = savestateOf(Buffer.alloc(MEMORY));
save('savestate', [Buffer.concat([state.subarray(0, 512), state.subarray(-125), inside.subarray(999, 999 + 512), inside.subarray(999 + 8192)])]);
save('dump', programs.map((make, i) => {
  const { bytes } = make({ version: [9, 8, 6, 5][i], old: i > 1 }).vsync({ ...showing({}, 2), ...showing(), PMODE: { en1: 1, en2: 1 } });
  const middle = 512 + (4 << 20) - 128;
  return Buffer.concat([bytes.subarray(0, 512), bytes.subarray(middle, middle + 512), bytes.subarray(middle + 512 + 7680)]);
}));
