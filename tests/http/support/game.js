// A small frame that has one of each event, for the tests of what a dump says of itself.
import { Dump, PSM, SPRITE, TRIANGLE, word, words } from './gs.js';

const each = (count, valueAt) => Array.from({ length: count }, (_, i) => valueAt(i));

export const [TEXTURE, PALETTE, SPARE, WORK] = [14000, 14100, 15040, 640];
/** Of a texture of 16 x 8 texels, row by row. */
export const INDICES = each(128, (i) => (5 * i + (i >> 4)) % 16);
export const paletteOf = (shade) => each(16, (i) => [16 * i, shade, 255 - 16 * i, 8 * i + 8]);
export const TEX0 = { tbp: TEXTURE, tbw: 2, psm: PSM.T4, tw: 4, th: 3, tcc: 1, tfx: 1, cbp: PALETTE, cld: 1 };

export const sendTexture = (dump, indices = INDICES) =>
  dump.upload({ bp: TEXTURE, bw: 2, psm: PSM.T4 }, [0, 0, 16, 8], Buffer.from(each(64, (i) => indices[2 * i] | (indices[2 * i + 1] << 4))));
export const sendPalette = (dump, shade) => dump.upload({ bp: PALETTE }, [0, 0, 8, 2], words(paletteOf(shade).map(word)));

/**
 * Events: 0 and 1 upload a texture and its palette; 2 is draw 0, a backdrop; 3 loads the palette; 4 is draw 1, textured;
 * 5 is draw 2, a blended triangle; 6 copies; 7 is draw 3, which copies the frame to the display.
 */
export function gameFrame(dump = new Dump(), { shade = 40, color = [200, 100, 50] } = {}) {
  sendPalette(sendTexture(dump), shade);
  dump.set({ FRAME: { fbp: WORK / 32, fbw: 1 }, ZBUF: { zbp: 8 }, TEST: { zte: 1, ztst: 1 } }).sprite([0, 0, 64, 32], { color: [1, 2, 3], z: 1 });
  dump.set({ TEX0, TEST: { zte: 1, ztst: 2 } }).draw({ type: SPRITE, tme: 1, fst: 1 }, [{ x: 4, y: 2, z: 9 }, { x: 20, y: 10, z: 9, u: 16, v: 8 }]);
  dump.set({ ALPHA: { b: 1, c: 2, d: 1, fix: 93 } }).draw({ type: TRIANGLE, abe: 1 }, [[30, 10], [50.5, 10], [30, 30]].map(([x, y]) => ({ x, y, z: 5, color })));
  dump.copy({ bp: WORK, bw: 1, psm: 0 }, [8, 0, 16, 8], { bp: SPARE, bw: 1, psm: 0 }, [0, 0]);
  return dump.set({ FRAME: { fbw: 1 }, ZBUF: { zbp: 8, zmsk: 1 }, TEST: { zte: 1, ztst: 1 }, TEX0: { tbp: WORK, tbw: 1, tw: 6, th: 5, tfx: 1 } }).blit(64, 32);
}
