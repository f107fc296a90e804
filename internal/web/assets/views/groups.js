import { groupsExample } from '../examples.js';
import { AGAINST, computationView, LABELS_FILE, TEMPLATE } from './computation.js';

export const groupsView = () =>
  computationView({
    operation: 'groups',
    title: 'Find copies and close kin',
    summary: 'Lists the pairs that are nearer than a distance, the closest first, and the groups that they form.',
    verb: 'Find groups',
    inputs: [
      {
        field: 'files',
        title: 'Inputs',
        hint: 'Drop a folder, an archive, a FASTA file or a table',
        missing: 'Add the files to look through.',
        many: true,
        corpus: 'corpus',
      },
    ],
    moreInputs: [TEMPLATE, LABELS_FILE, AGAINST],
    options: ['threshold', 'prepare', 'overlap'],
    initial: { excerpt: '100' },
    example: groupsExample,
  });
