// The two frames, side by side, with a difference outlined on each.
import { fill, h } from '../lib/dom.js';
import { channelsOf, usualAspect, wordsOf } from '../lib/pictures.js';
import { swatch } from '../ui/controls.js';
import { Stage, reading, zoomControls } from '../ui/stage.js';
import { Viewport } from '../ui/viewport.js';

/** @typedef {import('./drawdiff.js').Side} Side */
/** @typedef {import('../lib/types.js').Difference} Difference */

/** These match `.legend` in the styles. */
const COLORS = ['#ff7ab8', '#4df3ff'];

/** @param {number[][]} outline */
function pathOf(outline) {
  const path = new Path2D();
  for (const corners of outline) {
    path.moveTo(corners[0], corners[1]);
    for (let i = corners.length - 2; i >= 0; i -= 2) path.lineTo(corners[i], corners[i + 1]);
  }
  return path;
}

export class Frames {
  #viewport = new Viewport();
  /** @type {(Side & {words: Uint32Array})[]} */
  #sides = [];
  /** @type {Difference | undefined} */
  #difference;
  /** @type {Path2D[]} */
  #paths = [];
  #legends = [h('div', 'legends'), h('div', 'legends')];
  #readings = h('span', 'row readings');
  #outlines = h('input', { type: 'checkbox', checked: true, onchange: () => this.#viewport.changed() });

  /** @param {AbortSignal} signal */
  constructor(signal) {
    const stages = ['A', 'B'].map((name, index) => {
      const stage = new Stage(this.#viewport, `The frame of ${name}`, signal);
      stage.paint = () => this.#paint(stage, index);
      stage.onHover = (pixel) => this.#read(pixel);
      stage.element.append(this.#legends[index]);
      return stage.element;
    });
    this.panes = h('div', 'panes', stages);
    this.element = h('div', 'comparison', this.panes,
      h('div', 'readout', this.#readings, h('label', 'row hint', this.#outlines, 'Outlines'), zoomControls(this.#viewport, signal)));
  }

  /** @param {Side[]} sides */
  show(sides) {
    this.#sides = sides.map((side) => ({ ...side, words: wordsOf(side.picture) }));
    this.#legends.forEach((legend, i) => fill(legend, sides[i] &&
      h('span', `legend ${i ? 'newer' : 'older'}`, h('span', 'name', `${sides[i].key.toUpperCase()}: ${sides[i].map.name}, step ${sides[i].fields.get('step')}`))));
    if (!sides.length) return;
    const [width, height] = /** @type {const} */ (['width', 'height']).map((length) => Math.max(...sides.map(({ picture }) => picture[length])));
    this.#viewport.setPicture(width, height, usualAspect({ width, height }));
  }

  /** A side that lacks it shows where the other has it. @param {Difference | undefined} difference */
  outline(difference) {
    this.#difference = difference;
    this.#paths = difference ? [difference.a, difference.b].map((side) => pathOf(side?.outline ?? [])) : [];
    this.#viewport.changed();
  }

  /** @param {Difference | undefined} difference */
  zoomTo(difference) {
    const box = difference?.a?.box ?? difference?.b?.box;
    if (box) this.#viewport.frame(box);
  }

  /** @param {Stage} stage @param {number} index */
  #paint(stage, index) {
    if (!this.#sides[index]) return;
    stage.drawPicture(this.#sides[index].picture);
    if (!this.#difference || !this.#outlines.checked) return;
    const [own, other] = index ? [this.#difference.b, this.#difference.a] : [this.#difference.a, this.#difference.b];
    const box = own ? own.primitives > own.outline.length && own.box : other?.box;
    stage.drawPath(this.#paths[index], COLORS[index]);
    if (box) stage.drawBox(box, COLORS[own ? index : 1 - index]);
  }

  /** @param {{x: number, y: number} | null} pixel */
  #read(pixel) {
    fill(this.#readings, pixel && [reading('Pixel', `${pixel.x}, ${pixel.y}`), this.#sides.map(({ key, picture, words }) => {
      const color = pixel.x < picture.width && pixel.y < picture.height && channelsOf(words[pixel.y * picture.width + pixel.x]).slice(0, 3);
      return color && reading(key.toUpperCase(), swatch(color), color.join(', '));
    })]);
  }
}
