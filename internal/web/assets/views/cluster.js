import { codecField, itemFields, measureFields } from '../controls/fields.js';
import { picker } from '../controls/picker.js';
import { manyExample } from '../examples.js';
import { computationView } from './computation.js';

export const clusterView = () => computationView({
  kind: 'matrix',
  title: 'Cluster many inputs',
  summary: 'Measures every pair, and draws a tree and a heat map. Files in one subfolder share a label.',
  verb: 'Cluster',
  inputs: [picker({ field: 'files', title: 'Inputs', hint: 'Drop a folder, an archive, a FASTA file or a table', many: true, corpus: 'corpus' })],
  options: [codecField()],
  moreOptions: [...measureFields(), ...itemFields()],
  example: manyExample,
  offersJob: true,
});
