import { classifyExample } from '../examples.js';
import { computationView, LABELS_FILE } from './computation.js';

export const classifyView = () =>
  computationView({
    operation: 'classify',
    title: 'Label by examples',
    summary: 'Each query gets the label whose examples fit it best. With no query, they are tested on each other.',
    verb: 'Classify',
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
        title: 'Labelled examples',
        hint: 'Drop a folder for each label, or a table',
        missing: 'Add the labelled examples to learn from.',
        many: true,
        corpus: 'corpus',
      },
    ],
    moreInputs: [LABELS_FILE],
    options: ['prepare'],
    initial: { excerpt: '160' },
    example: classifyExample,
  });
