import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build*/', 'dist/', 'marionette-demo/'] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
];
