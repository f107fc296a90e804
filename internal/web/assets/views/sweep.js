import { codecsField, measureFields, textField } from '../controls/fields.js';
import { picker } from '../controls/picker.js';
import { sweepExample } from '../examples.js';
import { computationView } from './computation.js';

export const sweepView = () => computationView({
  kind: 'sweep',
  title: 'Find the size where a codec fails',
  summary: 'A file should be near to itself at any size. A sweep measures that on ever longer prefixes.',
  verb: 'Sweep',
  inputs: [picker({ field: 'files', title: 'Inputs', hint: 'Drop files or a folder', many: true, corpus: 'corpus' })],
  options: [codecsField(), textField('points', 'Points on a curve', '64')],
  moreOptions: [textField('edits', 'Share of bytes to change', 'none, or as 0.001'), ...measureFields()],
  example: sweepExample,
  offersJob: true,
});
