// A dump that works the GS as a game does: 640 x 448 in two buffers, with streamed textures, a reflection and a glow.
import { Dump, PSM, SPRITE, STRIP, showing, word, words } from '../http/support/gs.js';

const [WIDTH, HEIGHT, TEXTURES, DRAWS_EACH, TRIANGLES, REFLECTED] = [640, 448, 100, 30, 8, 10];
const [Z_PAGE, SMALL_PAGE, TEXTURE_BLOCK, TEXTURE_SLOTS] = [280, 420, 440 * 32, 16];

const target = (fbp, width, height) => ({ FRAME: { fbp, fbw: width / 64 }, SCISSOR: { x1: width - 1, y1: height - 1 } });
const direct = (page, width, tw, th) => ({ TEX0: { tbp: 32 * page, tbw: width / 64, tw, th, tcc: 1 } });

/**
 * Each frame has 200 uploads (100 indexed textures of 128 x 128, and their palettes) and 3,000 draws of 8 perspective, bilinear,
 * fogged and Z-tested triangles, over about 400 pixels. A third are blended.
 * @param {number} frames
 */
export function gameDump(frames) {
  let seed = 5;
  const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const texels = Buffer.from(Array.from({ length: 128 * 128 + TEXTURES }, (_, i) => ((i >> 3) ^ (i >> 10)) * 16 + random(16)));
  const colors = words(Array.from({ length: 256 + TEXTURES }, () => word([random(256), random(256), random(256), 64 + random(65)])));
  const dump = new Dump().set({ ZBUF: { zbp: Z_PAGE, psm: 1 }, TEX1: { mmag: 1, mmin: 1 }, ALPHA: { b: 1, d: 1 }, FOGCOL: { rgb: 0x806040 } });

  function strip(width, height, n) {
    const [x, y, z] = [random(width - 24), random(height - 20), random(1 << 20)];
    dump.set({ TEST: { ate: 1, atst: 5, aref: n, zte: 1, ztst: 2 } }).draw({ type: STRIP, iip: 1, tme: 1, fge: 1, abe: n % 3 === 0 },
      Array.from({ length: TRIANGLES + 2 }, (_, i) => {
        const q = 0.5 + random(100) / 1000;
        return { x: x + 6 * (i >> 1) + random(16) / 16, y: y + 17 * (i & 1) + random(32) / 16, z: z + random(999), s: (q * (i >> 1)) / 16, t: (q * (i & 1)) / 4, q, f: random(256), color: [128, 120, 100 + random(50)] };
      }));
  }

  function stretch([width, height], [u, v], prim) {
    dump.draw({ type: SPRITE, tme: 1, fst: 1, ...prim }, [{ x: 0, y: 0 }, { x: width, y: height, u, v, color: [128, 128, 128, 40] }]);
  }

  for (let frame = 0; frame < frames; frame++) {
    const page = 140 * (frame % 2);
    for (let n = 0; n < TEXTURES; n++) {
      const [fbp, width, height] = n < REFLECTED ? [SMALL_PAGE, 256, 128] : [page, WIDTH, HEIGHT];
      if (n === 0 || n === REFLECTED) dump.set({ ...target(fbp, width, height), TEST: { zte: 1, ztst: 1 } }).sprite([0, 0, width, height], { color: [64, 96, 128] });
      const [tbp, psm] = [TEXTURE_BLOCK + 96 * (n % TEXTURE_SLOTS), n % 2 ? PSM.T8 : PSM.T4];
      dump.upload({ bp: tbp, bw: 2, psm }, [0, 0, 128, 128], texels.subarray(n, n + (n % 2 ? 16384 : 8192)));
      dump.upload({ bp: tbp + 64 }, n % 2 ? [0, 0, 16, 16] : [0, 0, 8, 2], colors.subarray(4 * n, 4 * n + (n % 2 ? 1024 : 64)));
      dump.set({ TEX0: { tbp, tbw: 2, psm, tw: 7, th: 7, tcc: 1, cbp: tbp + 64, cld: 1 } });
      for (let k = 0; k < DRAWS_EACH; k++) {
        if (n >= REFLECTED && k === DRAWS_EACH - 1) dump.set(direct(SMALL_PAGE, 256, 8, 7));
        strip(width, height, k);
      }
    }
    dump.set({ ...target(SMALL_PAGE, 256, 128), ...direct(page, WIDTH, 10, 9), TEST: { zte: 1, ztst: 1 }, ZBUF: { zbp: Z_PAGE, psm: 1, zmsk: 1 }, CLAMP: { wms: 1, wmt: 1 } });
    stretch([256, 128], [WIDTH, HEIGHT]);
    dump.set({ ...target(page, WIDTH, HEIGHT), ...direct(SMALL_PAGE, 256, 8, 7) });
    stretch([WIDTH, HEIGHT], [256, 128], { abe: 1 });
    dump.set({ ZBUF: { zbp: Z_PAGE, psm: 1 }, CLAMP: {} }).vsync(showing({ fbp: page, fbw: 10, width: WIDTH, height: HEIGHT }));
  }
  return dump.bytes;
}
