import { codecField, itemFields, measureFields, textField } from '../controls/fields.js';
import { picker } from '../controls/picker.js';
import { searchExample } from '../examples.js';
import { computationView } from './computation.js';

export const searchView = () => computationView({
  kind: 'search',
  title: 'Find the nearest neighbours',
  summary: 'Their labels vote on the label of each query. With no query, each item is sought among the others.',
  verb: 'Search',
  inputs: [
    picker({ field: 'files', title: 'Queries', hint: 'Paste text, or drop files', typed: true, many: true, corpus: 'query_corpus' }),
    picker({ field: 'corpus_files', title: 'Where to search', hint: 'Drop a folder, an archive or a table', many: true, corpus: 'corpus' }),
  ],
  options: [codecField(), textField('k', 'Neighbours', '5')],
  moreOptions: [...measureFields(), ...itemFields()],
  example: searchExample,
  offersJob: true,
});
