import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['dist'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error' } },
  // The package may use only what Node and browsers both have.
  { files: ['src/**'], languageOptions: { globals: globals['shared-node-browser'] } },
  { files: ['checker/**'], languageOptions: { globals: globals.browser } },
  { files: ['scripts/**', 'test/**'], languageOptions: { globals: globals.nodeBuiltin } },
];
