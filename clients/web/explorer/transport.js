// Scrubbing and playing the steps.
import { fill, h } from '../lib/dom.js';
import { clamp, number, withoutGrouping } from '../lib/format.js';
import { addShortcuts } from '../lib/keys.js';
import { iconButton, showValue, slider, textBox } from '../ui/controls.js';
import { icon } from '../ui/icons.js';

/** Playing skips steps to keep time, but only so many: a map with feedback must draw them anyway. */
const LONGEST_STRIDE = 4;

/** @param {import('./session.js').Session} session */
export function transport(session) {
  const { page, map } = session;
  const last = map.steps - 1;
  /** @param {number} step */
  const show = (step) => page.set({ step: clamp(Math.round(step) || 0, 0, last) || null }, 'step');
  /** When the step on show was due, by performance.now. */
  let due = 0;
  let timer = 0;

  /** Asks for a frame only once the one before has come. */
  function advance() {
    clearTimeout(timer);
    if (!session.isPlaying || session.isBusy || page.signal.aborted) return;
    if (session.error) return setPlaying(false);
    const [now, period] = [performance.now(), 1000 / map.rate];
    const stride = Math.floor((now - due) / period);
    if (stride < 1) return void (timer = setTimeout(advance, due + period - now));
    due = stride > LONGEST_STRIDE ? now : due + stride * period;
    show(session.step >= last ? 0 : session.step + Math.min(stride, LONGEST_STRIDE));
  }

  /** @param {boolean} isPlaying */
  function setPlaying(isPlaying) {
    session.isPlaying = isPlaying;
    play.ariaLabel = isPlaying ? 'Pause' : 'Play';
    play.title = `${play.ariaLabel} (Space)`;
    fill(play, icon(isPlaying ? 'pause' : 'play'));
    due = performance.now();
    if (isPlaying && session.error) session.redraw();
    if (isPlaying) advance();
    else session.settleSoon();
  }

  /** @param {number} step */
  function seek(step) {
    setPlaying(false);
    show(step);
  }

  const toggle = () => setPlaying(!session.isPlaying);
  const play = iconButton('play', 'Play', toggle, { key: 'Space', kind: 'play' });
  const scrubber = Object.assign(slider('Scrub the steps', seek), { max: `${last}` });
  const box = textBox('Step', (text) => {
    const step = Number(withoutGrouping(text));
    if (!Number.isNaN(step)) seek(step);
    showValue(box, session.step);
  }, { inputmode: 'numeric', class: 'figure' });
  page.watch(() => [scrubber, box].forEach((input) => showValue(input, session.step)), ['step']);
  session.addEventListener('frame', advance);
  addEventListener('popstate', () => setPlaying(false), { signal: page.signal });
  addShortcuts('Steps', [
    { keys: [' '], does: 'Play or pause', run: toggle },
    { keys: [',', '.'], does: 'One step back, on', run: (index) => seek(session.step + (index || -1)), repeats: true },
    { keys: ['<', '>'], does: 'One second back, on', run: (index) => seek(session.step + (index || -1) * map.rate), repeats: true },
  ], page.signal);

  return h('div', 'transport', play,
    iconButton('left', 'Previous step', () => seek(session.step - 1), { key: ',' }),
    iconButton('right', 'Next step', () => seek(session.step + 1), { key: '.' }),
    scrubber, box, h('span', 'muted', `of ${number(last)}`));
}
