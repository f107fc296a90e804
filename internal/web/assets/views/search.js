import { searchExample } from '../examples.js';
import { computationView, LABELS_FILE, TEMPLATE } from './computation.js';

export const searchView = () =>
  computationView({
    operation: 'search',
    title: 'Find the nearest neighbours',
    summary: 'Their labels vote on the label of each query. With no query, each item is sought among the others.',
    verb: 'Search',
    inputs: [
      {
        field: 'files',
        title: 'Queries',
        hint: 'Paste text, or drop files',
        typed: true,
        many: true,
        corpus: 'query_corpus',
      },
      {
        field: 'corpus_files',
        title: 'Where to search',
        hint: 'Drop a folder, an archive or a table',
        missing: 'Add the files to search in.',
        many: true,
        corpus: 'corpus',
      },
    ],
    moreInputs: [TEMPLATE, LABELS_FILE],
    options: ['codec', 'k', 'threshold'],
    initial: { excerpt: '160' },
    example: searchExample,
  });
