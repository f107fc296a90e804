import { sweepExample } from '../examples.js';
import { computationView } from './computation.js';

export const sweepView = () =>
  computationView({
    operation: 'sweep',
    title: 'Find the size where a codec fails',
    summary: 'A file should be near to itself at any size. A sweep measures that on ever longer prefixes.',
    verb: 'Sweep',
    inputs: [
      {
        field: 'files',
        title: 'Inputs',
        hint: 'Drop files or a folder',
        missing: 'Add the files to sweep.',
        many: true,
        corpus: 'corpus',
      },
    ],
    options: ['codec', 'points'],
    initial: { codec: 'mix,gzip,bzip2' },
    example: sweepExample,
  });
