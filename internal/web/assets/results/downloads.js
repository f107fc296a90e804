// Offers a result in each of its formats.

import { button, el, nodes } from '../lib/dom.js';
import { attempt, waiting, warnings } from '../lib/notices.js';
import { save } from '../lib/save.js';

/** @type {Record<string, string | undefined>} The formats that are not written in capitals. */
const TITLES = { complearn: 'CompLearn', newick: 'Newick', labels: 'CSV of labels', members: 'CSV of members' };

/** @param {import('./source.js').Source} source */
export function downloads({ kind, formats, file }) {
  const status = el('div');
  /** @param {string} format */
  async function download(format) {
    status.replaceChildren(waiting('Preparing the file…'));
    const fetched = await file(format);
    save(fetched.content, TITLES[format]?.startsWith('CSV') ? `${kind}-${format}.csv` : `${kind}.${format}`);
    status.replaceChildren(...nodes([warnings(fetched.warnings.filter(({ code }) => code === 'renamed'))]));
  }
  const buttons = formats
    .filter((format) => format !== 'heatmap')
    .map((format) =>
      button(
        TITLES[format] ?? format.toUpperCase(),
        () => attempt(status, () => download(format)),
        `small as-${format}`,
      ),
    );
  return el(
    'div',
    'stack',
    el(
      'div',
      { className: `actions downloads of-${kind}`, role: 'group', ariaLabel: 'Download' },
      el('span', 'note', 'Download'),
      ...buttons,
    ),
    status,
  );
}
