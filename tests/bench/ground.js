// Hilly ground of any number of triangles, with normals and UVs.

/** @param {number} triangles */
function ground(triangles) {
  const side = Math.ceil(Math.sqrt(triangles / 2)) + 1;
  /** @param {number} width @param {(x: number, z: number) => number[]} row */
  const column = (width, row) => Float32Array.from({ length: width * side * side }, (_, i) => row(((i / width) | 0) % side, (i / width / side) | 0)[i % width]);
  return {
    positions: column(3, (x, z) => [x / side, (5 * Math.sin(x / 17 + z)) / side, z / side]),
    normals: column(3, (x, z) => [0.6 * Math.cos(x / 17 + z), 0.8, 0.6 * Math.sin(x / 17 + z)]),
    uvs: column(2, (x, z) => [x / side, z / side]),
    indices: Uint32Array.from({ length: 3 * triangles }, (_, i) => ((i / 6) | 0) + ((i / 6 / (side - 1)) | 0) + [0, side, 1, 1, side, side + 1][i % 6]),
  };
}

/** @param {number} triangles */
export function groundGlb(triangles) {
  const arrays = Object.values(ground(triangles));
  const binary = Buffer.concat(arrays.map(({ buffer }) => Buffer.from(buffer)));
  const text = JSON.stringify({
    asset: { version: '2.0' }, scenes: [{ nodes: [0] }], nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, NORMAL: 1, TEXCOORD_0: 2 }, indices: 3 }] }],
    buffers: [{ byteLength: binary.length }],
    bufferViews: arrays.map(({ byteLength }, i) => ({ buffer: 0, byteLength, byteOffset: arrays.slice(0, i).reduce((sum, array) => sum + array.byteLength, 0) })),
    accessors: [3, 3, 2, 1].map((width, i) => ({
      bufferView: i, componentType: width > 1 ? 5126 : 5125, count: arrays[i].length / width, type: width > 1 ? `VEC${width}` : 'SCALAR',
      ...(i === 0 && { min: [0, -1, 0], max: [1, 1, 1] }),
    })),
  });
  const json = Buffer.from(text.padEnd((text.length + 3) & ~3));
  const words = (...list) => Buffer.from(Uint32Array.from(list).buffer);
  return Buffer.concat([words(0x46546c67, 2, 28 + json.length + binary.length, json.length, 0x4e4f534a), json, words(binary.length, 0x4e4942), binary]);
}

/** @param {number} triangles */
export function groundObj(triangles) {
  const { positions, normals, uvs, indices } = ground(triangles);
  /** @param {string} keyword @param {Float32Array | Uint32Array} array @param {number} width @param {(n: number) => string} text */
  const lines = (keyword, array, width, text = (n) => n.toFixed(6)) =>
    Array.from({ length: array.length / width }, (_, i) => `${keyword} ${Array.from(array.subarray(width * i, width * (i + 1)), text).join(' ')}\n`).join('');
  return Buffer.from(lines('v', positions, 3) + lines('vt', uvs, 2) + lines('vn', normals, 3) + lines('f', indices, 3, (n) => `${n + 1}/${n + 1}/${n + 1}`));
}
