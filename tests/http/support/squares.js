// One square, two metres wide, that faces +Z; and how to read what a shot shows of it.
import { Gltf, encodePng, unlit } from './files.js';
import { BLUE, FOCAL, GREEN, RED, WHITE } from './maps.js';

export const FRONT = { camera: { eye: [0, 0, 1000], target: [0, 0, 0] }, width: 512, height: 512 };
export const QUARTERS = [RED, GREEN, BLUE, WHITE];
export const quartersPng = encodePng(2, QUARTERS.map((color) => [...color.slice(0, 3), 255]));

/** The value at a point of the plane z = 0, in metres. */
export const at = (picture, x, y) => picture.at(Math.round(256 + (FOCAL * x) / 10), Math.round(256 - (FOCAL * y) / 10));
export const quarters = (picture) => [[-0.5, 0.5], [0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]].map(([x, y]) => at(picture, x, y));

/** The left and right edges of what is drawn along y = 0, in metres. */
export async function spanOn(daemon, map, fields) {
  const xs = (await daemon.shot(map, { ...FRONT, buffer: 'id', ...fields })).where((id, _, y) => id && y === 256);
  return [xs[0][0], xs.at(-1)[0] + 1].map((x) => Math.round(((x - 256.5) * 100) / FOCAL) / 10 + 0);
}

export function oneSquare(material, node = {}, more = {}) {
  const gltf = new Gltf();
  return gltf.finish([{ mesh: gltf.square({ material: 0 }), ...node }], { materials: [material], ...more });
}

export const textured = (uri, use = {}, sampler = {}, material = {}) => oneSquare(unlit({ baseColorTexture: { index: 0, ...use } }, material), {},
  { images: [{ uri }], textures: [{ source: 0, sampler: 0 }], samplers: [{ magFilter: 9728, ...sampler }] });

export const OBJ = 'mtllib my walls.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3 4/4\n';

/** The files of that OBJ, whose material has these lines. */
export const objWith = (lines, files = {}) => ({ 'a.obj': OBJ, 'my walls.mtl': `newmtl m\n${lines}\n`, ...files });

/** The same square as COLLADA. */
export const collada = (image) => `<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="1"/><up_axis>Y_UP</up_axis></asset>
<library_images><image id="art"><init_from>${image}</init_from></image></library_images>
<library_effects><effect id="e"><profile_COMMON>
  <newparam sid="surface"><surface type="2D"><init_from>art</init_from></surface></newparam>
  <newparam sid="sampler"><sampler2D><source>surface</source></sampler2D></newparam>
  <technique sid="t"><lambert><diffuse><texture texture="sampler" texcoord="UV"/></diffuse></lambert></technique>
</profile_COMMON></effect></library_effects>
<library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>
  <source id="p"><float_array id="pa" count="12">-1 -1 0 1 -1 0 1 1 0 -1 1 0</float_array><technique_common>
    <accessor source="#pa" count="4" stride="3"><param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
  <source id="u"><float_array id="ua" count="8">0 0 1 0 1 1 0 1</float_array><technique_common>
    <accessor source="#ua" count="4" stride="2"><param name="S" type="float"/><param name="T" type="float"/></accessor></technique_common></source>
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  <polylist material="look" count="1"><input semantic="VERTEX" source="#v" offset="0"/><input semantic="TEXCOORD" source="#u" offset="0" set="0"/>
    <vcount>4</vcount><p>0 1 2 3</p></polylist>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node name="wall"><instance_geometry url="#g"><bind_material><technique_common>
  <instance_material symbol="look" target="#m"/></technique_common></bind_material></instance_geometry></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>`;
