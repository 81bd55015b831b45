// Run from the project's root, since eslint looks at no file above its working folder.
import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error' } },
  {
    // The page's files are joined into one script, and tsc checks the names that they share.
    files: ['src/report/page/*.js'],
    languageOptions: { sourceType: 'script' },
    rules: {
      'no-undef': 'off',
      'no-unused-vars': ['error', { vars: 'local' }],
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({ property, message: 'Text must stay text.' })),
      ],
    },
  },
  { files: ['tools/web/*.js'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
