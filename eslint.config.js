import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build*/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error' } },
  { ignores: ['clients/web/**'], languageOptions: { globals: globals.nodeBuiltin } },
  // Browser tests hand functions to the page.
  { files: ['clients/web/**', 'tests/browser/**'], languageOptions: { globals: globals.browser } },
];
