import { compareExample } from '../examples.js';
import { computationView, TEMPLATE } from './computation.js';

const side = { hint: 'Paste text, or drop a file', missing: 'Paste a text or choose a file here.', typed: true };

export const compareView = () =>
  computationView({
    operation: 'ncd',
    title: 'Compare two inputs',
    summary: 'Says how alike they are, by how well they compress together, and shows what they share.',
    verb: 'Compare',
    inputs: [
      { field: 'x', title: 'First input, x', ...side },
      { field: 'y', title: 'Second input, y', ...side },
    ],
    moreInputs: [TEMPLATE],
    options: ['codec', 'prepare'],
    example: compareExample,
  });
