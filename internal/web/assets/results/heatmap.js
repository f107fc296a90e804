// A heat map to explore. It is painted once; zooming and scrolling move that picture, and list only the names in sight.

import { el, name } from '../lib/dom.js';
import { ncd } from '../lib/words.js';
import { paint, shadeKey, spanOf } from './shades.js';

/** Sizes in CSS pixels. Names show from the cell size at which they can be read. */
const [NAMED_CELL, LARGEST_CELL, TALLEST_MAP, NAME_ROOM] = [12, 36, 680, 140];

/** @type {Record<string, number[] | undefined>} */
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * @param {import('api').Matrix} matrix
 * @param {number[][]} distances
 * @param {number[]} order
 */
export function heatMap({ names, labels }, distances, order) {
  const items = order.length;
  const span = spanOf(distances);
  const picture = paint(distances, order, span);
  const cursor = el('div', { className: 'cursor', hidden: true });
  const [columnNames, rowNames] = ['columns', 'rows'].map((side) => el('div', { className: side, ariaHidden: 'true' }));
  const grid = el('div', 'grid', el('div', 'corner'), columnNames, rowNames, el('div', 'cells', picture, cursor));
  const frame = el('div', { className: 'heatmap', tabIndex: 0, role: 'application', ariaLabel: 'Heat map; the arrow keys read its cells' }, grid);
  const readout = el('p', { className: 'readout', role: 'status' }, 'Point at a cell, or use the arrow keys.');
  const zoom = el('input', { type: 'range', min: '0', max: '1', step: '0.02', value: '0' });
  let [row, column, cell] = [0, 0, 1];

  /**
   * @param {number} toRow
   * @param {number} toColumn
   */
  function point(toRow, toColumn) {
    [row, column] = [toRow, toColumn].map((place) => Math.min(Math.max(Math.floor(place), 0), items - 1));
    const [x, y] = [order[row], order[column]];
    /** @param {number} i */
    const item = (i) => name(labels?.[i] ? `${names[i]} (${labels[i]})` : names[i]);
    readout.replaceChildren(el('strong', {}, ncd(distances[x][y])), ' ', item(x), ' and ', item(y));
    cursor.hidden = false;
    cursor.style.translate = `calc(${column} * var(--cell)) calc(${row} * var(--cell))`;
  }

  function resize() {
    const room = Math.min(frame.clientWidth, TALLEST_MAP);
    const withNames = Math.min(Math.floor((room - NAME_ROOM) / items), LARGEST_CELL);
    const fitting = withNames >= NAMED_CELL ? withNames : Math.min(room / items, NAMED_CELL - 1);
    cell = fitting * (LARGEST_CELL / fitting) ** zoom.valueAsNumber;
    grid.style.setProperty('--cell', `${cell}px`);
    grid.style.setProperty('--items', String(items));
    grid.classList.toggle('named', cell >= NAMED_CELL);
    grid.classList.toggle('shrunk', cell * devicePixelRatio < 1);
    listNames();
  }

  function listNames() {
    for (const [side, scrolled, room] of /** @type {const} */ ([[rowNames, frame.scrollTop, frame.clientHeight], [columnNames, frame.scrollLeft, frame.clientWidth]])) {
      const first = Math.floor(scrolled / cell);
      const inSight = cell < NAMED_CELL ? [] : order.slice(first, first + Math.ceil(room / cell) + 1);
      side.style.paddingBlockStart = `calc(${first} * var(--cell))`;
      side.replaceChildren(...inSight.map((i) => el('div', {}, names[i])));
    }
  }

  frame.onscroll = listNames;
  picture.onpointermove = picture.onpointerdown = ({ offsetX, offsetY }) => point(offsetY / picture.clientHeight * items, offsetX / picture.clientWidth * items);
  frame.onkeydown = (event) => {
    const move = MOVES[event.key];
    if (!move) return;
    event.preventDefault();
    const step = event.shiftKey ? 10 : 1;
    point(row + step * move[0], column + step * move[1]);
    cursor.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  };
  zoom.oninput = () => {
    const [across, down] = [(frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth, (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight];
    resize();
    frame.scrollTo(across * frame.scrollWidth - frame.clientWidth / 2, down * frame.scrollHeight - frame.clientHeight / 2);
    listNames();
  };
  const tools = el('div', 'actions', el('label', 'key', 'Zoom', zoom), el('span', 'key', `≤ ${span.low.toFixed(2)}`, shadeKey(), span.high.toFixed(2)));
  new ResizeObserver(() => frame.clientWidth && resize()).observe(tools);
  return el('div', 'stack', tools, readout, frame);
}
