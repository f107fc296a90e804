// Builds elements. A string always becomes a text node, so nothing that a user wrote can become markup.

/** @typedef {Node | string | number | false | null | undefined} Child A false or missing one is left out. */

/** @param {Child[]} children */
export const nodes = (children) => children.flatMap((child) => {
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
export const button = (text, action, className = '') => el('button', { type: 'button', className, onclick: () => action() }, text);

/** @param {string} text What a user named. It wraps anywhere, and its direction stays its own. */
export const name = (text) => el('bdi', 'name', text);

/** @typedef {string | {number: string}} Column A heading, which says whether its cells are numbers. */

/**
 * @param {Column[]} columns
 * @param {Child[]} cells
 */
export const row = (columns, cells) => el('tr', {}, ...cells.map((cell, i) => el('td', typeof columns[i] === 'string' ? {} : 'number', cell)));

/**
 * @param {Column[]} columns
 * @param {Child[][] | HTMLTableSectionElement} rows Their cells, or a body that the caller fills.
 */
export function table(columns, rows) {
  const headings = columns.map((column) => typeof column === 'string' ? el('th', {}, column) : el('th', 'number', column.number));
  const body = Array.isArray(rows) ? el('tbody', {}, ...rows.map((cells) => row(columns, cells))) : rows;
  return el('div', 'scroll', el('table', {}, el('thead', {}, el('tr', {}, ...headings)), body));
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
  const more = button('', showMore);
  function showMore() {
    list.append(...items.slice(list.childElementCount, list.childElementCount + partSize).map(render));
    more.textContent = `Show more (${items.length - list.childElementCount} left)`;
    more.hidden = list.childElementCount === items.length;
  }
  showMore();
  return el('div', 'stack', list, more);
}
