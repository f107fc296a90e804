// Lists the corpora, and imports into them.

import { pathOf, send } from '../lib/api.js';
import { el, name } from '../lib/dom.js';
import { pagedTable, rowAction } from '../lib/pages.js';
import { count, size } from '../lib/words.js';
import { page } from './computation.js';
import { importForm } from './import.js';

/** @returns {import('../main.js').View} */
export function corporaView() {
  const list = pagedTable({
    call: () => ({ path: 'corpora' }),
    key: 'corpora',
    columns: ['Corpus', { number: 'Holds' }, { number: 'Size' }, { number: '' }],
    cells,
    empty: () => 'There is no corpus yet. Import some files below.',
  });

  /**
   * @param {import('api').Corpus} corpus
   * @returns {import('../lib/dom.js').Child[]}
   */
  function cells(corpus) {
    const path = pathOf('corpora', corpus.name);
    const remove = async () => {
      if (!confirm(`Delete ${corpus.name} and all that it holds?`)) return;
      await send({ method: 'DELETE', path });
      await list.load();
    };
    const change = corpus.mounted ? el('span', 'note', 'read-only folder') : rowAction('Delete', corpus.name, remove);
    return [
      el('a', { href: `#${path}` }, name(corpus.name)),
      count(corpus.objects, 'member'),
      size(corpus.bytes),
      change,
    ];
  }

  return {
    element: page(
      'Corpora',
      'A corpus is a named set of inputs on the server, which any view can use.',
      el('div', 'card', list.element),
      importForm(() => list.load()),
    ),
    show: () => list.load(),
  };
}
