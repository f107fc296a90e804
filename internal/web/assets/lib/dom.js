// Builds elements. A string always becomes a text node, so nothing that a user wrote can become markup.

import { number } from './words.js';

/** @typedef {Node | string | number | false | null | undefined} Child A false or missing one is left out. */

/** @param {Child[]} children */
export const nodes = (children) =>
  children.flatMap((child) => {
    if (child instanceof Node) return child;
    return child || child === 0 ? document.createTextNode(String(child)) : [];
  });

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} [properties] A string is the class.
 * @param {...Child} children
 */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === 'string' ? { className: properties } : properties);
  element.append(...nodes(children));
  return element;
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Child} children
 */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...nodes(children));
  return element;
}

/**
 * @param {string} text
 * @param {() => unknown} action
 */
export const button = (text, action, className = '') =>
  el('button', { type: 'button', className, onclick: () => action() }, text);

/**
 * Makes a button that looks like a link, for something in a text or a table that opens.
 * @param {Child} content
 * @param {() => unknown} action
 */
export const opener = (content, action) =>
  el('button', { type: 'button', className: 'opener', onclick: () => action() }, content);

/** @param {string} text What a user wrote. It wraps anywhere, and its direction stays its own. */
export const wrapped = (text) => el('bdi', 'name', text);

/** @param {string} text What a user named. A very long name loses its middle, and is whole on hover. */
export function name(text) {
  const [letters, kept] = [[...text], 40];
  if (letters.length <= 3 * kept) return wrapped(text);
  return Object.assign(wrapped(`${letters.slice(0, kept).join('')}…${letters.slice(-kept).join('')}`), { title: text });
}

/**
 * Shows an item by its name and the start of its text. A table's row has only a number for a name, so its text leads.
 * @param {{name: string, excerpt?: string}} shown
 * @param {() => unknown} [open] What a click on it does.
 */
export function item({ name: itsName, excerpt }, open) {
  const start = excerpt && el('bdi', 'excerpt', excerpt);
  const [first, second] = start && /#\d+$/.test(itsName) ? [start, name(itsName)] : [name(itsName), start];
  return el('div', 'item', open ? opener(first, open) : first, second && el('div', 'note', second));
}

/**
 * @param {string} label
 * @param {(query: string) => unknown} find Gets what was typed, in lower case.
 */
export function findBox(label, find) {
  const input = el('input', { type: 'search', autocomplete: 'off', spellcheck: false });
  input.oninput = () => find(input.value.trim().toLowerCase());
  return el('label', 'field find', label, input);
}

/**
 * Shows something over the page, until the user closes it or leaves the view.
 * @param {Child[]} title
 * @param {...Child} content
 * @returns {AbortSignal} Ends when it closes.
 */
export function overlay(title, ...content) {
  const open = new AbortController();
  const dialog = el('dialog', 'wide');
  dialog.append(
    el(
      'div',
      'stack',
      el(
        'div',
        'heading',
        el('h2', {}, ...title),
        button('Close', () => dialog.close(), 'small close'),
      ),
      ...content,
    ),
  );
  dialog.onclose = () => {
    open.abort();
    dialog.remove();
  };
  addEventListener('hashchange', () => dialog.close(), { signal: open.signal });
  document.body.append(dialog);
  dialog.showModal();
  return open.signal;
}

/** @typedef {string | {number: string}} Column A heading, which says whether its cells are numbers. */

/**
 * @param {Column[]} columns
 * @param {Child[]} cells
 */
export const row = (columns, cells) =>
  el('tr', {}, ...cells.map((cell, i) => el('td', typeof columns[i] === 'string' ? {} : 'number', cell)));

/**
 * @param {Column[]} columns
 * @param {Child[][] | HTMLTableSectionElement} rows Their cells, or a body that the caller fills.
 */
export function table(columns, rows) {
  const headings = columns.map((column) =>
    typeof column === 'string' ? el('th', {}, column) : el('th', 'number', column.number),
  );
  const body = Array.isArray(rows) ? el('tbody', {}, ...rows.map((cells) => row(columns, cells))) : rows;
  return el('div', 'scroll', el('table', {}, el('thead', {}, el('tr', {}, ...headings)), body));
}

/**
 * Fills a list a part at a time, and returns the button that adds the next part.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {(item: Item) => Node} render
 * @param {number} partSize
 */
function moreButton(list, items, render, partSize) {
  const more = button('', showMore, 'more');
  function showMore() {
    list.append(...items.slice(list.childElementCount, list.childElementCount + partSize).map(render));
    more.textContent = `Show more (${number(items.length - list.childElementCount)} left)`;
    more.hidden = list.childElementCount === items.length;
  }
  showMore();
  return more;
}

/**
 * Shows a long list a part at a time.
 * @template Item
 * @param {string} className
 * @param {Item[]} items
 * @param {(item: Item) => Node} render
 */
export function inParts(className, items, render, partSize = 24) {
  const list = el('div', className);
  return el('div', 'stack', list, moreButton(list, items, render, partSize));
}

/**
 * Shows a long table a part at a time.
 * @template Item
 * @param {Column[]} columns
 * @param {Item[]} items
 * @param {(item: Item) => Child[]} cells
 */
export function longTable(columns, items, cells) {
  const body = el('tbody');
  return el(
    'div',
    'stack list',
    table(columns, body),
    moreButton(body, items, (item) => row(columns, cells(item)), 50),
  );
}
