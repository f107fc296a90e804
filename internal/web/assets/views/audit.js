import { codecsField, itemFields, measureFields, textField } from '../controls/fields.js';
import { picker } from '../controls/picker.js';
import { manyExample } from '../examples.js';
import { computationView } from './computation.js';

export const auditView = () => computationView({
  kind: 'audit',
  title: 'Audit codecs on your files',
  summary: 'Tries the axioms of a normal compressor and the properties of a distance, and names the files that break them.',
  verb: 'Audit',
  inputs: [picker({ field: 'files', title: 'Three or more inputs', hint: 'Drop files, a folder or an archive', many: true, corpus: 'corpus' })],
  options: [codecsField(), textField('sample', 'Most inputs to try', '24')],
  moreOptions: [textField('seed', 'Seed', '1'), ...measureFields(), ...itemFields()],
  example: manyExample,
  offersJob: true,
});
