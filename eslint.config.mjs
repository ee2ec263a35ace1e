import js from '@eslint/js';

// The type checker finds the names that are not defined.
export default [
  {ignores: ['build*/', '.cache/']},
  js.configs.recommended,
  {rules: {'no-undef': 'off', 'eqeqeq': 'error', 'prefer-const': 'error', 'no-var': 'error'}},
  {
    // They are joined into one script, and so share their names.
    files: ['harness/page/*.js'],
    languageOptions: {sourceType: 'script'},
    rules: {'no-unused-vars': ['error', {vars: 'local'}]},
  },
];
