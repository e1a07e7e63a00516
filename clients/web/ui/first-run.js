// What to do when the store has no runs yet.
import { serverUrl } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { shellWord } from '../lib/format.js';
import { href } from '../lib/router.js';
import { codeBlock } from './dialog.js';

const SUITE = `{
  "name": "demo",
  "shots": [
    {"name": "field", "map": "field"},
    {"name": "gate", "map": "town", "camera": "gate"}
  ]
}`;

export function firstRun() {
  return h('section', 'first-run',
    h('header', '', h('h2', '', 'Make your first run'),
      h('p', '', 'A run draws a suite of shots and holds each against its reference, so that no pixel changes unnoticed.')),
    h('ol', '',
      h('li', '', h('h3', '', 'Write a suite'),
        h('p', '', 'Save this as ', h('code', '', 'suite.json'), '; the explorer can write more entries.'),
        codeBlock(SUITE, 'the suite')),
      h('li', '', h('h3', '', 'Check it against this daemon'),
        h('p', '', 'Here, or in CI on every commit.'),
        codeBlock(`refshot check suite.json --store --server ${shellWord(serverUrl())}`, 'the command')),
      h('li', '', h('h3', '', 'Approve what it drew'),
        h('p', '', 'The run appears under ', h('a', { href: href('runs') }, 'Runs'),
          '. Approved shots become the references, and later runs show what changed and why.'))));
}
