// A made-up ROM in the US game's format. It holds no game's code or art.

export const ROOMS = 296;
export const POOL_WORDS = 6438;

export const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
export const words = (list) => Buffer.from(Uint16Array.from(list).buffer);
export const offsetOf = (address) => ((address >> 16) & 0x7f) * 0x8000 + (address & 0x7fff);

/** The three bytes of an object. */
export function object(id, x, y, size = 0) {
  if (id >> 8 === 1) return [0xfc | (x >> 4), ((x & 15) << 4) | (y >> 2), ((y & 3) << 6) | (id & 0x3f)];
  if (id >> 8 === 2) return [(x << 2) | (id & 3), (y << 2) | ((id >> 2) & 3), 0xf8 | ((id >> 4) & 7)];
  return [(x << 2) | (size >> 2), (y << 2) | (size & 3), id];
}

/** `doors` are [direction, position, type], and end the third list. */
export function stream({ floors = 0, layout = 0, lists = [], doors = [] } = {}) {
  const [first = [], second = [], third = []] = lists.map((list) => list.flat());
  const tail = doors.length ? [0xf0, 0xff, ...doors.flatMap(([direction, position, type]) => [(position << 4) | direction, type])] : [];
  return Buffer.from([floors, layout << 2, ...first, 0xff, 0xff, ...second, 0xff, 0xff, ...third, ...tail, 0xff, 0xff]);
}

/** Takes the longest run at each point, so that it uses every command and both forms of length. */
export function compress(bytes) {
  const out = [];
  const emit = (command, length, operands) =>
    out.push(...(length > 32 ? [0xe0 | (command << 2) | ((length - 1) >> 8), (length - 1) & 255] : [(command << 5) | (length - 1)]), ...operands);
  const seen = new Map();
  let literal = [];
  for (let at = 0; at <= bytes.length;) {
    const runOf = (expected) => {
      let length = 0;
      while (length < 1024 && at + length < bytes.length && bytes[at + length] === expected(length)) length++;
      return length;
    };
    const key = bytes.toString('hex', at, at + 4);
    const from = seen.get(key);
    if (from === undefined) seen.set(key, at);
    const [best] = [
      [1, runOf(() => bytes[at]), [bytes[at]]],
      [2, runOf((i) => bytes[at + (i % 2)]), [bytes[at], bytes[at + 1]]],
      [3, runOf((i) => (bytes[at] + i) & 255), [bytes[at]]],
      [4, from === undefined ? 0 : runOf((i) => bytes[from + i]), [from & 255, from >> 8]],
    ].sort((a, b) => b[1] - a[1]);
    if (literal.length && (best[1] >= 4 || literal.length === 1024 || at === bytes.length)) {
      emit(0, literal.length, literal);
      literal = [];
    }
    if (best[1] >= 4) emit(...best);
    else literal.push(bytes[at]);
    at += best[1] >= 4 ? best[1] : 1;
  }
  return Buffer.from([...out, 0xff]);
}

/** The value, 0 to 7, of a pixel of a sheet. No sheet's tile is like another's, or is symmetric; each
 * sheet's tile 0 is empty, and its tile 1 has no holes. */
export function sheetPixel(sheet, tile, x, y) {
  if (tile < 2) return tile && 1 + ((sheet + (x >> 2) + 2 * (y >> 1)) % 7);
  const mixed = Math.imul((sheet * 64 + tile) * 32 + y * 4 + (x >> 1), 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 29;
}

const packed = new Map();

function packedSheet(sheet) {
  if (!packed.has(sheet)) {
    const bytes = Buffer.alloc(1536);
    for (let i = 0; i < 4096; i++) {
      const [tile, y, x] = [i >> 6, (i >> 3) & 7, i & 7];
      const value = sheetPixel(sheet, tile, x, y);
      [2 * y, 2 * y + 1, 16 + y].forEach((at, plane) => (bytes[24 * tile + at] |= ((value >> plane) & 1) << (7 - x)));
    }
    packed.set(sheet, compress(bytes));
  }
  return packed.get(sheet);
}

// What the ROM's tables hold, as functions that tests can work their expectations out from.
export const mainSheet = (blockset, slot) => (3 * blockset + slot) % 20;
export const roomSheet = (blockset, n) => (blockset % 2 && n !== 1 ? 20 + ((blockset + n) % 6) : 0);
export const animatedSheet = (blockset) => 26 + (blockset % 2);
export const colorOf = (set, entry) => ((entry < 32 ? 0 : set + 1) * 2311 + entry * 9973 + 77) & 0x7fff;
export const dataOf = (id) => 0x300 + 16 * id;
export const doorOf = (direction, type) => 0x2800 + 0x200 * direction + 4 * type;

/** Floor 0 is empty and floor 1 has no holes. The rest have every palette, flip and priority. */
export const poolWord = (index) => (index < 16 ? (index >> 3) * 0x0801 : (Math.imul(index, 0x9e3779b1) >>> 13) & 0xfdff);

const STOCK = {
  streams: 0x1f8000, headers: 0x04f502, layouts: 0x04ef2f, mainBlocksets: 0x00e073, roomBlocksets: 0x00dd97, animated: 0x02811e,
  sheets: [0x00cf80, 0x00d05f, 0x00d13e], paletteSets: 0x0ed460, blocks: [0x04f1de, 0x04f25e, 0x04f2de, 0x04f35e], headerData: 0x048000, heap: 0x108000,
};

const MOVED = {
  streams: 0xa09000, headers: 0x228100, layouts: 0x239000, mainBlocksets: 0x00f000, roomBlocksets: 0x00f200, animated: 0x248000,
  sheets: [0x00f600, 0x00f400, 0x00f500], paletteSets: 0xa58000, blocks: [0x268300, 0x268100, 0x278000, 0x268000], headerData: 0x229000, heap: 0x28f000,
};

export class Rom {
  /** A moved one is expanded to 2 MiB, with nothing where an editor could have moved it from. */
  constructor({ moved = false } = {}) {
    this.bytes = Buffer.alloc(moved ? 0x200000 : 0x100000);
    this.places = moved ? MOVED : STOCK;
    this.free = offsetOf(this.places.heap);
    this.entranceTables = [0x02c813, 0x02d381];
    this.bytes[0x7fd9] = 1;
    this.#writeWords();
    this.#writeGraphics();
    this.#writeRooms();
  }

  write(address, bytes) {
    this.bytes.set(bytes, offsetOf(address));
    return this;
  }

  point(offset, address, size = 3) {
    this.bytes.writeUIntLE(address % 256 ** size, offset, size);
    return this;
  }

  /** Puts the bytes in free space, and gives their address. */
  store(bytes) {
    this.bytes.set(bytes, this.free);
    this.free += bytes.length;
    const offset = this.free - bytes.length;
    return ((offset >> 15) << 16) | 0x8000 | (offset & 0x7fff);
  }

  streamPointer(room) {
    return offsetOf(this.places.streams) + 3 * room;
  }

  room(room, bytes, { mode = 0, palette = 0, blockset = 0, tags = [0, 0] } = {}) {
    this.write(this.places.headerData + 14 * room, [(mode << 5) | 0x1d, palette, blockset, 0x33, 0x44, ...tags]);
    return this.point(this.streamPointer(room), this.store(bytes));
  }

  layout(layout, objects) {
    return this.point(offsetOf(this.places.layouts) + 3 * layout, this.store([...objects.flat(), 0xff, 0xff]));
  }

  sheet(sheet, bytes) {
    const address = this.store(bytes);
    this.places.sheets.forEach((table, i) => this.write(table + sheet, [address >> (16 - 8 * i)]));
    return this;
  }

  pool(offset, list) {
    return this.write(0x009b52 + offset, words(list));
  }

  entrance(entrance, room, blockset) {
    const [rooms, blocksets] = this.entranceTables;
    return this.write(rooms + 2 * entrance, words([room])).write(blocksets + entrance, [blockset]);
  }

  /** Writes the two instructions that load an entrance's room and blockset. Their operands have no bank. */
  entranceCode(rooms, blocksets) {
    return this.write(0x02d9a3, [0xbd, ...words([rooms])]).write(0x02da74, [0xbd, ...words([blocksets])]);
  }

  /** Moves the entrances as ZScream does: it copies 255, though the stock tables end at 133, and calls a routine that sets their bank. */
  expandEntrances(rooms = 0x0f8000, blocksets = 0x0f9600) {
    const stock = (address, size) => this.bytes.subarray(offsetOf(address), offsetOf(address) + size);
    this.write(rooms, stock(0x02c813, 2 * 255)).write(blocksets, stock(0x02d381, 255)).write(0x0ff000, [0, 1]);
    const routine = this.store([0xaa, 0x0a, 0x0a, 0xa8, 0xe2, 0x20, 0xa9, rooms >> 16, 0x48, 0xab, 0xc2, 0x20, 0x6b]);
    this.entranceTables = [rooms, blocksets];
    return this.write(0x02d99f, [0x22]).point(offsetOf(0x02d9a0), routine).entranceCode(rooms, blocksets);
  }

  /** Each is [room, place]. */
  blocks(list) {
    list.forEach((block, i) => this.write(this.places.blocks[i >> 5] + 4 * (i & 31), words(block)));
    return this.point(0x8896, 4 * list.length, 2);
  }

  /** Each is [room, ...places]. */
  torches(records) {
    const table = words(records.flatMap((record) => [...record, 0xffff]));
    return this.write(0x04f36a, table).point(0x88c1, table.length, 2);
  }

  #writeWords() {
    this.pool(0, Array.from({ length: POOL_WORDS }, (_, i) => poolWord(i)));
    for (const [table, first, count] of [[0x018000, 0, 0xf8], [0x0183f0, 0x100, 0x40], [0x0184f0, 0x200, 0x80]])
      this.write(table, words(Array.from({ length: count }, (_, i) => dataOf(first + i))));
    [0x00cd9e, 0x00ce06, 0x00ce66, 0x00cec6].forEach((table, direction) =>
      this.write(table, words(Array.from({ length: 48 }, (_, i) => doorOf(direction, 2 * i)))));
    this.write(0x04f1cd, [0xff, 0xff]);
  }

  #writeGraphics() {
    const { mainBlocksets, roomBlocksets, animated, sheets, paletteSets } = this.places;
    const table = (length, valueAt) => Array.from({ length }, (_, i) => valueAt(i));
    this.point(0x6237, mainBlocksets, 2).write(mainBlocksets, table(37 * 8, (i) => mainSheet(i >> 3, i & 7)));
    this.point(0x6246, roomBlocksets, 2).write(roomBlocksets, table(82 * 4, (i) => roomSheet(i >> 2, i & 3)));
    this.point(0x10275, animated).write(animated, table(24, animatedSheet));
    sheets.forEach((address, i) => this.point(0x6790 + 5 * i, address, 2));
    for (const sheet of [...Array(28).keys(), 0x5c, 0x5d]) this.sheet(sheet, packedSheet(sheet));
    this.point(0xb626, paletteSets).write(0x1bd660, words(table(32, (entry) => colorOf(0, entry))));
    for (let set = 0; set < 20; set++) {
      this.write(paletteSets + 4 * set, [2 * (19 - set), 1, 2, 3]).write(0x1bec4b + 2 * (19 - set), words([180 * set]));
      this.write(0x1bd734 + 180 * set, words(table(90, (i) => colorOf(set, 33 + i + Math.floor(i / 15)))));
    }
  }

  #writeRooms() {
    const { streams, headers, headerData, layouts, blocks } = this.places;
    this.point(0x874c, streams).point(0xb5dd, headers).point(0xb5e7, headerData >> 16, 1).point(0x882d, layouts);
    blocks.forEach((address, i) => this.point(0x15afa + 7 * i, address));
    for (let layout = 0; layout < 8; layout++) this.layout(layout, []);
    for (let entrance = 0; entrance < 133; entrance++) this.entrance(entrance, 0x13f, 0);
    for (let room = 0; room < 320; room++) this.write(headers + 2 * room, words([headerData + 14 * room])).room(room, stream());
  }
}

/** Gives every room that many objects, of every id and size, with walls, doors and a header of its own. */
export function furnish(rom, count, random) {
  const idOf = (n) => (n < 0xf8 ? n : n < 0x138 ? n + 8 : n + 0xc8);
  const walls = [object(0x01, 6, 4), object(0x02, 6, 56), object(0x61, 2, 8), object(0x62, 58, 8)];
  for (let layout = 0; layout < 8; layout++) rom.layout(layout, walls);
  for (let room = 0; room < ROOMS; room++) {
    const list = (share) => Array.from({ length: count * share }, () => object(idOf(random(440)), 2 + random(50), 2 + random(50), random(16)));
    const doors = Array.from({ length: 4 }, (_, direction) => [direction, random(12), 0x18 + 2 * random(4)]);
    rom.room(room, stream({ floors: random(256), layout: random(8), lists: [list(0.6), list(0.3), list(0.1)], doors }),
      { mode: room % 8, palette: random(20), blockset: random(82) });
  }
  return rom;
}
