import { manyExample } from '../examples.js';
import { AGAINST, computationView, LABELS_FILE, TEMPLATE } from './computation.js';

export const clusterView = () =>
  computationView({
    operation: 'matrix',
    title: 'Cluster many inputs',
    summary: 'Measures every pair, and draws a heat map and a tree. Files in one subfolder share a label.',
    verb: 'Cluster',
    inputs: [
      {
        field: 'files',
        title: 'Inputs',
        hint: 'Drop a folder, an archive, a FASTA file or a table',
        missing: 'Add the files to cluster.',
        many: true,
        corpus: 'corpus',
      },
    ],
    moreInputs: [TEMPLATE, LABELS_FILE, AGAINST],
    options: ['codec', 'prepare'],
    example: manyExample,
  });
