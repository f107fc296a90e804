import { choiceField, textField } from '../controls/fields.js';
import { picker } from '../controls/picker.js';
import { explainExample } from '../examples.js';
import { computationView } from './computation.js';

export const explainView = () => computationView({
  kind: 'explain',
  title: 'See a compressor work',
  summary: 'Two small models show, step by step, how a window or a block hides what two strings share.',
  verb: 'Explain',
  inputs: [
    picker({ field: 'x', title: 'First string, x', hint: 'Type a short text', typed: true }),
    picker({ field: 'y', title: 'Second string, y', hint: 'Leave empty for x again', typed: true }),
  ],
  options: [
    choiceField('model', 'Model', [['', 'LZ77, as in gzip'], ['blocksort', 'block sorting, as in bzip2']]),
    textField('window', 'Window of LZ77', '32'),
    textField('lookahead', 'Lookahead of LZ77', '16'),
    textField('block', 'Block to sort', '16'),
  ],
  example: explainExample,
});
