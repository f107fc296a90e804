// Shows a list that the server gives a page at a time.

import { json, withOptions } from './api.js';
import { button, el, row, table } from './dom.js';
import { attempt } from './notices.js';

/**
 * @template Entry
 * @param {object} list
 * @param {import('./api.js').Call} list.call
 * @param {string} list.key Where a page has its entries.
 * @param {import('./dom.js').Column[]} list.columns
 * @param {(entry: Entry) => import('./dom.js').Child[]} list.cells
 * @param {string} list.empty What to say of a list with no entries.
 */
export function pagedTable({ call, key, columns, cells, empty }) {
  const body = el('tbody');
  const errors = el('div');
  const entries = Object.assign(table(columns, body), { hidden: true });
  const nothing = el('p', { className: 'note', hidden: true }, empty);
  const more = Object.assign(button('Show more', () => attempt(errors, () => load(next))), { hidden: true });
  let next = '';

  /** @param {string} after Empty for the first page, which replaces what is shown. */
  async function load(after = '') {
    const page = await json(after ? withOptions(call, { after }) : call);
    if (after && after !== next) return; // a double click asked for this page twice
    if (!after) body.replaceChildren();
    body.append(...page[key].map((/** @type {Entry} */ entry) => row(columns, cells(entry))));
    next = page.next ?? '';
    more.hidden = !next;
    entries.hidden = body.childElementCount === 0;
    nothing.hidden = !entries.hidden;
  }

  /**
   * Makes a button that changes the list, or fetches from it.
   * @param {string} text
   * @param {string} subject
   * @param {() => Promise<unknown>} act
   */
  const action = (text, subject, act) => Object.assign(button(text, () => {
    errors.replaceChildren();
    return attempt(errors, act);
  }, 'small'), { ariaLabel: `${text} ${subject}` });

  return { element: el('div', 'stack list', errors, entries, nothing, more), load, action };
}
