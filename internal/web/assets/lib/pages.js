// Shows a list that the server gives a page at a time.

import { json, withOptions } from './api.js';
import { button, el, row, table } from './dom.js';
import { attemptInSight } from './notices.js';

const [PAGE_SIZE, LARGEST_PAGE] = [100, 10_000];

/**
 * Makes a button that changes a list, or fetches from it.
 * @param {string} text
 * @param {string} subject
 * @param {() => Promise<unknown>} act
 */
export function rowAction(text, subject, act) {
  const ariaLabel = `${text} ${subject}`;
  return Object.assign(
    button(text, () => attemptInSight(ariaLabel, act), 'small'),
    { ariaLabel },
  );
}

/**
 * Changes only the cells that differ, so that the keyboard's focus stays in the others.
 * @param {Element} shown
 * @param {Element} fresh
 */
function updateRow(shown, fresh) {
  [...fresh.children].forEach((cell, i) => {
    if (!cell.isEqualNode(shown.children[i])) shown.children[i].replaceWith(cell);
  });
  return shown;
}

/**
 * @template {{id: string} | {name: string}} Entry
 * @param {object} list
 * @param {() => import('./api.js').Call} list.call
 * @param {string} list.key Where a page has its entries.
 * @param {import('./dom.js').Column[]} list.columns
 * @param {(entry: Entry) => import('./dom.js').Child[]} list.cells
 * @param {() => string} list.empty What to say of a list with no entries.
 */
export function pagedTable({ call, key, columns, cells, empty }) {
  const body = el('tbody');
  const shown = Object.assign(table(columns, body), { hidden: true });
  const nothing = el('p', { className: 'note', hidden: true });
  const more = Object.assign(
    button('Show more', () => attemptInSight('Show more', () => load(rows.size + PAGE_SIZE)), 'more'),
    { hidden: true },
  );
  /** @type {Map<string, Element>} */
  let rows = new Map();
  let [loads, wanted] = [0, PAGE_SIZE];

  /** @param {Entry[]} entries */
  function show(entries) {
    const earlier = rows;
    rows = new Map(
      entries.map((entry) => {
        const id = 'id' in entry ? entry.id : entry.name;
        const [old, fresh] = [earlier.get(id), row(columns, cells(entry))];
        return [id, old ? updateRow(old, fresh) : fresh];
      }),
    );
    for (const [id, old] of earlier) {
      if (!rows.has(id)) old.remove();
    }
    let next = body.firstElementChild;
    for (const line of rows.values()) {
      if (line === next) next = line.nextElementSibling;
      else body.insertBefore(line, next);
    }
    shown.hidden = rows.size === 0;
    nothing.hidden = !shown.hidden;
    nothing.textContent = empty();
  }

  /**
   * Fetches the list afresh from its start.
   * @param {number} length By default, as far as it was shown.
   */
  async function load(length = wanted) {
    const own = ++loads;
    wanted = length;
    /** @type {Entry[]} */
    let entries = [];
    let after = '';
    do {
      const limit = String(Math.min(length - entries.length, LARGEST_PAGE));
      const page = await json(withOptions(call(), { limit, ...(after && { after }) }));
      entries = entries.concat(page[key]);
      after = page.next;
    } while (after && entries.length < length);
    if (own !== loads) return;
    show(entries);
    more.hidden = !after;
  }

  return { element: el('div', 'stack list', shown, nothing, more), load, loadFirstPage: () => load(PAGE_SIZE) };
}
