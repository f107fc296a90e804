import { codecField, measureFields } from '../controls/fields.js';
import { picker } from '../controls/picker.js';
import { compareExample } from '../examples.js';
import { computationView } from './computation.js';

const hint = 'Paste text, or drop a file';

export const compareView = () => computationView({
  kind: 'ncd',
  title: 'Compare two inputs',
  summary: 'The normalized compression distance says how alike they are, by how well they compress together.',
  verb: 'Compare',
  inputs: [picker({ field: 'x', title: 'First input, x', hint, typed: true }), picker({ field: 'y', title: 'Second input, y', hint, typed: true })],
  options: [codecField()],
  moreOptions: measureFields(),
  example: compareExample,
});
