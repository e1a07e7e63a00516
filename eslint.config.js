import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build*/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error' } },
  { ignores: ['clients/web/**', 'clients/cli/**'], languageOptions: { globals: globals.nodeBuiltin } },
  // Browser tests hand functions to the page.
  { files: ['clients/web/**', 'clients/cli/**', 'tests/browser/**'], languageOptions: { globals: globals.browser } },
];
