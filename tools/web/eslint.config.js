// Run from the project's root, since eslint looks at no file above its working folder.
import js from '@eslint/js';
import globals from 'globals';

/** What `src/web/link.rs` could not join into one script. */
const UNLINKABLE = [
  'ImportDefaultSpecifier',
  'ImportNamespaceSpecifier',
  'ImportExpression',
  'MetaProperty',
  'ExportDefaultDeclaration',
  'ExportAllDeclaration',
  'ExportSpecifier',
  'ExportNamedDeclaration > VariableDeclaration[kind!="const"]',
  'ExportNamedDeclaration > VariableDeclaration[declarations.length>1]',
  'ExportNamedDeclaration > VariableDeclaration > VariableDeclarator[id.type!="Identifier"]',
  'ExportNamedDeclaration > FunctionDeclaration:matches([async=true], [generator=true])',
  'TemplateElement[value.raw=/\\n/]',
];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error' } },
  {
    files: ['src/web/assets/**/*.js'],
    languageOptions: { globals: globals.browser },
    rules: {
      'no-restricted-syntax': [
        'error',
        ...UNLINKABLE.map((selector) => ({ selector, message: 'The report is linked line by line.' })),
      ],
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
          property,
          message: 'Text must stay text.',
        })),
      ],
    },
  },
  { files: ['tools/web/**/*.js'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
