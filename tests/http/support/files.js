// Making and reading the files that users bring, without refshot's own code.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { deflateSync, inflateSync } from 'node:zlib';

import { folderWith } from './daemon.js';
import { dataUri } from './maps.js';

export function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

function bigEndian(...words) {
  return Buffer.from(new Uint32Array(words).buffer).swap32();
}

function chunk(name, body) {
  const named = Buffer.concat([Buffer.from(name), body]);
  return Buffer.concat([bigEndian(body.length), named, bigEndian(crc32(named))]);
}

/** `pixels` are [r, g, b, a] with alpha up to 255. */
export function encodePng(width, pixels, height = pixels.length / width) {
  const rows = pixels.flatMap((pixel, i) => (i % width ? pixel : [0, ...pixel]));
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([bigEndian(width, height), Buffer.from([8, 6, 0, 0, 0])])),
    chunk('IDAT', deflateSync(Buffer.from(rows))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

function paeth(left, up, corner) {
  const [a, b, c] = [up - corner, left - corner, left + up - 2 * corner].map(Math.abs);
  return a <= b && a <= c ? left : b <= c ? up : corner;
}

function unfilter(packed, width, height) {
  const rows = inflateSync(packed);
  const stride = rows.length / height - 1;
  const samples = Buffer.alloc(stride * height);
  for (let y = 0; y < height; y++) {
    const filter = rows[y * (stride + 1)];
    assert.ok(filter === 0 || filter === 4, 'this reader knows only the filters that refshot uses');
    const at = (i, row) => (i < 0 || row < 0 ? 0 : samples[row * stride + i]);
    for (let i = 0, left = -stride / width; i < stride; i++, left++)
      samples[y * stride + i] = rows[y * (stride + 1) + 1 + i] + (filter && paeth(at(left, y), at(i, y - 1), at(left, y - 1)));
  }
  return samples;
}

/** The header, the chunks, and each frame's samples. */
export function decodePng(file) {
  const chunks = [];
  for (let at = 8; at < file.length; at += 12 + chunks.at(-1).body.length) {
    const named = file.subarray(at + 4, at + 8 + file.readUInt32BE(at));
    assert.equal(crc32(named), file.readUInt32BE(at + 4 + named.length));
    chunks.push({ name: named.toString('latin1', 0, 4), body: named.subarray(4) });
  }
  const header = chunks[0].body;
  const height = header.readUInt32BE(4);
  const frames = chunks
    .filter(({ name }) => name === 'IDAT' || name === 'fdAT')
    .map(({ name, body }) => unfilter(body.subarray(name === 'fdAT' ? 4 : 0), header.readUInt32BE(0), height));
  return { width: header.readUInt32BE(0), height, depth: header[8], colorType: header[9], chunks, frames };
}

/** The same PNG, with its text changed. */
export function withComment(file, change) {
  const chunks = decodePng(file).chunks.map(({ name, body }) => chunk(name, name.endsWith('Xt') ? Buffer.from(change(`${body}`)) : body));
  return Buffer.concat([file.subarray(0, 8), ...chunks]);
}

export const withoutAlpha = (rgba) => Buffer.from(rgba.filter((_, i) => i % 4 !== 3));

export const zipOf = (files) => execFileSync('zip', ['-qr', '-', '.'], { cwd: folderWith(files) });
/** An object of a tar's names and contents. */
export function untar(tar) {
  const run = (...words) => execFileSync('tar', words, { input: tar });
  return Object.fromEntries(`${run('-t')}`.trim().split('\n').map((name) => [name, run('-xO', name)]));
}

export const tarOf = (files, ...flags) => execFileSync('tar', ['-c', ...flags, '.'], { cwd: folderWith(files) });

/** Builds a glTF document whose one buffer is a data: URI. */
export class Gltf {
  constructor() {
    this.json = { asset: { version: '2.0' }, accessors: [], bufferViews: [], meshes: [] };
    this.bytes = Buffer.alloc(0);
  }

  /** `rows` are arrays of one length, or numbers. */
  accessor(rows, Type = Float32Array, more = {}) {
    const data = Buffer.from(new Type(rows.flat()).buffer);
    const type = { 1: 'SCALAR', 16: 'MAT4' }[rows[0].length ?? 1] ?? `VEC${rows[0].length}`;
    const componentType = { Uint8Array: 5121, Uint16Array: 5123, Float32Array: 5126 }[Type.name];
    const bufferView = this.json.bufferViews.push({ buffer: 0, byteOffset: this.bytes.length, byteLength: data.length }) - 1;
    this.bytes = Buffer.concat([this.bytes, data, Buffer.alloc(-data.length & 3)]);
    return this.json.accessors.push({ bufferView, componentType, type, count: rows.length, ...more }) - 1;
  }

  /** A square two metres wide that faces +Z, with the texture's top left at its own. */
  square(primitive = {}, attributes = {}) {
    const POSITION = this.accessor([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]);
    const TEXCOORD_0 = this.accessor([[0, 1], [1, 1], [1, 0], [0, 0]]);
    const indices = this.accessor([0, 1, 2, 0, 2, 3], Uint16Array);
    const primitives = [{ attributes: { POSITION, TEXCOORD_0, ...attributes }, indices, ...primitive }];
    return this.json.meshes.push({ primitives }) - 1;
  }

  animation(name, node, path, times, values, interpolation) {
    const samplers = [{ input: this.accessor(times), output: this.accessor(values), interpolation }];
    return { name, samplers, channels: [{ sampler: 0, target: { node, path } }] };
  }

  /** Nodes that are no one's child are the scene's. */
  finish(nodes, more = {}) {
    const roots = [...nodes.keys()].filter((i) => !nodes.some((node) => node.children?.includes(i)));
    const buffers = [{ uri: dataUri(this.bytes), byteLength: this.bytes.length }];
    return { ...this.json, buffers, nodes, scene: 0, scenes: [{ nodes: roots }], ...more };
  }
}

export const unlit = (pbrMetallicRoughness, more = {}) => ({
  pbrMetallicRoughness,
  extensions: { KHR_materials_unlit: {} },
  ...more,
});
