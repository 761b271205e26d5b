import obsidianmd from 'eslint-plugin-obsidianmd';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** A folder may import the ones before it, never the ones after it, and never a host. */
const LAYERS = [
  'text',
  'machine',
  'vault',
  'capture',
  'ingest',
  'models',
  'notes',
  'share',
  'recall',
  'refresh',
  'history',
  'distill',
  'automate',
  'sync',
  'setup',
  'chat',
];

const OBSIDIAN = { regex: '^obsidian$', message: 'Only src/main.ts and src/obsidian/ may import Obsidian.' };
const folders = (names) => ({
  regex: `^(\\.\\./)+(src/)?(${names.join('|')})/`,
  message: 'Imports point from the hosts to the core and along the flow, never back.',
});
const forbid = (files, ...patterns) => ({ files, rules: { 'no-restricted-imports': ['error', { patterns }] } });

export default defineConfig(
  globalIgnores(['dist', 'main.js', 'demo-vault', '**/fixtures']),
  {
    files: ['src/**/*.ts', 'hook/**/*.ts'],
    extends: [obsidianmd.configs.recommended.filter(({ files }) => !files?.includes('package.json'))],
    languageOptions: { parserOptions: { projectService: true }, globals: { __dirname: 'readonly' } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'obsidianmd/ui/sentence-case': [
        'error',
        { brands: ['Casebook', 'Claude Code', 'Claude', 'Codex', 'Obsidian', 'Node'] },
      ],
      // The type checker reports undefined names, and knows Node's.
      'no-undef': 'off',
    },
  },
  {
    // Only the command line runs these, where there is no `Vault` to ask and no `requestUrl`.
    files: ['src/setup/obsidian-plugin.ts', 'src/recall/embeddings/install.ts'],
    rules: {
      'obsidianmd/hardcoded-config-path': 'off',
      'no-restricted-globals': 'off',
      'obsidianmd/no-global-this': 'off',
    },
  },
  ...LAYERS.map((layer, index) =>
    forbid([`src/${layer}/**/*.ts`], OBSIDIAN, folders([...LAYERS.slice(index + 1), 'cli', 'obsidian', 'hook'])),
  ),
  // An agent's folder holds its part of several layers, and each layer has a table that names those parts.
  forbid(['src/agents/**/*.ts'], OBSIDIAN, folders(['cli', 'obsidian', 'hook'])),
  forbid(['src/cli/**/*.ts'], OBSIDIAN, folders(['obsidian', 'hook'])),
  forbid(['hook/**/*.ts'], OBSIDIAN, folders(['obsidian', 'cli'])),
  forbid(['src/obsidian/**/*.ts'], folders(['cli', 'hook'])),
  {
    files: ['{test,bench,demo,scripts}/**/*.{ts,mjs}', '*.{ts,mjs}'],
    extends: [tseslint.configs.recommended],
  },
);
