// Seeded random models, and the forms that one can be saved in. Every number is a small multiple of
// a power of two, so each form holds it exactly.
import { randomSource } from './daemon.js';
import { Gltf, encodePng } from './files.js';
import { dataUri } from './maps.js';

const several = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** Parts, each with vertices and the triangles that share them; and one texture. */
export function randomModel(seed) {
  const random = randomSource(7919 * seed + 13);
  const numbers = (count, most, unit) => several(count, () => (random(2 * most + 1) - most) / unit);
  const parts = several(1 + random(3), (i) => {
    const hasNormals = random(4) > 0;
    const vertices = several(6 + random(20), () => ({
      position: numbers(3, 32, 16),
      normal: hasNormals ? [...numbers(2, 8, 8), (1 + random(8)) / 8] : undefined,
      uv: numbers(2, 24, 16),
    }));
    const triangles = several(4 + random(12), () => shuffled([...vertices.keys()], random).slice(0, 3));
    return { name: `part${i}`, vertices, triangles };
  });
  return { parts, texture: encodePng(8, several(64, () => [random(256), random(256), random(256), 255])), random };
}

export function shuffled(items, random) {
  return items.map((item) => [random(1 << 30), item]).sort(([a], [b]) => a - b).map(([, item]) => item);
}

const withParts = (model, change) => ({ ...model, parts: model.parts.map((part) => ({ ...part, ...change(part) })) });

export const withVerticesShuffled = (model) => withParts(model, ({ vertices, triangles }) => {
  const order = shuffled([...vertices.keys()], model.random);
  return { vertices: order.map((i) => vertices[i]), triangles: triangles.map((corners) => corners.map((i) => order.indexOf(i))) };
});

export const withNoVertexShared = (model) => withParts(model, ({ vertices, triangles }) => ({
  vertices: triangles.flat().map((i) => vertices[i]),
  triangles: several(triangles.length, (t) => [3 * t, 3 * t + 1, 3 * t + 2]),
}));

/** For a scale that is the same along each axis but for its sign, and keeps the winding. */
export const withScaleBaked = (model, scale) => withParts(model, ({ vertices }) => ({
  vertices: vertices.map(({ position, normal, uv }) =>
    ({ position: position.map((x, i) => x * scale[i]), normal: normal?.map((x, i) => x * Math.sign(scale[i])), uv })),
}));

/** `node` is added to each part's. */
export function asGltf(model, { indexed = true, node = {}, image = dataUri(model.texture) } = {}) {
  const gltf = new Gltf();
  const nodes = model.parts.map(({ name, vertices, triangles }) => {
    const column = (key) => vertices[0][key] && gltf.accessor(vertices.map((vertex) => vertex[key]));
    const attributes = { POSITION: column('position'), NORMAL: column('normal'), TEXCOORD_0: column('uv') };
    const indices = indexed ? gltf.accessor(triangles.flat(), Uint16Array) : undefined;
    return { name, mesh: gltf.json.meshes.push({ primitives: [{ attributes, indices, material: 0 }] }) - 1, ...node };
  });
  const materials = [{ doubleSided: true, pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }];
  return gltf.finish(nodes, { materials, textures: [{ source: 0 }], images: [{ uri: image }] });
}

export function asGlb({ buffers: [{ uri, byteLength }, ...others], ...json }) {
  const chunk = (type, bytes, filler) => {
    const padded = Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, filler)]);
    return Buffer.concat([Buffer.from(Uint32Array.of(padded.length).buffer), Buffer.from(type), padded]);
  };
  const body = Buffer.concat([
    chunk('JSON', Buffer.from(JSON.stringify({ ...json, buffers: [{ byteLength }, ...others] })), ' '),
    chunk('BIN\0', Buffer.from(uri.split(',')[1], 'base64'), 0),
  ]);
  return Buffer.concat([Buffer.from('glTF'), Buffer.from(Uint32Array.of(2, 12 + body.length).buffer), body]);
}

/** The files of an OBJ. Its faces count back from their own vertices. */
export function asObj(model) {
  const lines = model.parts.flatMap(({ name, vertices, triangles }) => {
    const corner = (i) => Array(vertices[0].normal ? 3 : 2).fill(i - vertices.length).join('/');
    return [
      `o ${name}`,
      ...vertices.flatMap(({ position, normal, uv: [u, v] }) =>
        [`v ${position.join(' ')}`, `vt ${u} ${1 - v}`, ...(normal ? [`vn ${normal.join(' ')}`] : [])]),
      'usemtl skin',
      ...triangles.map((corners) => `f ${corners.map(corner).join(' ')}`),
    ];
  });
  return { 'm.obj': ['mtllib m.mtl', ...lines, ''].join('\n'), 'm.mtl': 'newmtl skin\nmap_Kd art/t.png\n', 'art/t.png': model.texture };
}
