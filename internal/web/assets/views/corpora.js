// Lists the corpora, and imports into them.

import { itemFields, textField } from '../controls/fields.js';
import { callForm } from '../controls/form.js';
import { picker } from '../controls/picker.js';
import { manyExample } from '../examples.js';
import { json, pathOf, send } from '../lib/api.js';
import { el, name, table } from '../lib/dom.js';
import { pagedTable } from '../lib/pages.js';
import { count, number, size } from '../lib/words.js';
import { page } from './computation.js';

/** @param {import('api').Import} done */
const imported = (done) => el('div', 'card stack',
  el('p', { role: 'status' }, `Stored ${count(done.stored, 'object')} (${size(done.bytes)}) in `, name(done.corpus),
    done.replaced > 0 && `, ${number(done.replaced)} of them in the place of older ones`,
    done.skipped_count > 0 && `, and skipped ${number(done.skipped_count)}`, '.'),
  done.skipped.length > 0 && table(['Skipped', 'Why'], done.skipped.map((skipped) => [name(skipped.name), skipped.reason])));

/** @returns {import('../main.js').View} */
export function corporaView() {
  const list = pagedTable({
    call: { path: 'corpora' },
    key: 'corpora',
    columns: ['Corpus', { number: 'Holds' }, { number: 'Size' }, { number: '' }],
    cells,
    empty: 'There is no corpus yet. Import some files below.',
  });

  /**
   * @param {import('api').Corpus} corpus
   * @returns {import('../lib/dom.js').Child[]}
   */
  function cells(corpus) {
    const path = pathOf('corpora', corpus.name);
    const remove = async () => {
      if (!confirm(`Delete ${corpus.name} and its ${count(corpus.objects, 'object')}?`)) return;
      await send({ method: 'DELETE', path });
      await list.load();
    };
    const change = corpus.mounted ? el('span', 'note', 'read-only folder') : list.action('Delete', corpus.name, remove);
    return [el('a', { href: `#${path}` }, name(corpus.name)), count(corpus.objects, 'object'), size(corpus.bytes), change];
  }

  const corpusName = textField('corpus', 'Into the corpus', 'a new or an old name');
  corpusName.element.querySelector('input')?.setAttribute('required', '');
  const form = callForm({
    verb: 'Import',
    target: ({ corpus = 'NAME', ...options }) => ({ path: pathOf('corpora', corpus, 'import'), options }),
    inputs: [picker({ field: 'files', title: 'Files to import', hint: 'Drop files, a folder, archives, FASTA, CSV, TSV or JSON Lines', many: true })],
    options: [corpusName, textField('label', 'Label for those with none')],
    moreOptions: itemFields(),
    example: () => ({ ...manyExample(), options: { corpus: 'example-tales' } }),
    async answer(call, signal) {
      const done = await json(call, signal);
      await list.load();
      return imported(done);
    },
  });
  return {
    element: page('Corpora', 'A corpus is a named set of inputs on the server, which any view can use.', el('div', 'card', list.element), form.element),
    show: () => list.load(),
  };
}
