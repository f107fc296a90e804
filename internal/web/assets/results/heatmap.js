// A heat map to explore. The server orders and shades it. Zooming and scrolling move that one picture, and list only
// the names in sight.

import { el, findBox, name } from '../lib/dom.js';
import { count, ncd } from '../lib/words.js';

/** Sizes in CSS pixels. Names show from the cell size at which they can be read. */
const [NAMED_CELL, LARGEST_CELL, TALLEST_MAP, NAME_ROOM] = [12, 36, 680, 150];

/** @type {Record<string, number[] | undefined>} */
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * @param {import('api').Matrix} matrix
 * @param {number} i
 * @param {number} j
 */
function distanceAt({ distances, condensed = [], names }, i, j) {
  if (distances) return distances[i][j];
  const [low, high] = [Math.min(i, j), Math.max(i, j)];
  return low === high ? 0 : condensed[low * names.length - (low * (low + 1)) / 2 + high - low - 1];
}

/** @param {import('api').HeatMap} map */
function shadeKey({ colors, ticks }) {
  const bar = el('span', 'shades');
  bar.style.background = `linear-gradient(to right, ${colors.join()})`;
  return el(
    'span',
    { className: 'shade-key', role: 'img', ariaLabel: 'The darker, the nearer' },
    bar,
    ...ticks.map(({ at, text }) => {
      const tick = el('span', 'tick', text);
      tick.style.left = `${100 * at}%`;
      return tick;
    }),
  );
}

/**
 * The rows or the columns.
 * @param {'rows' | 'columns'} side
 * @param {import('api').HeatMapAxis} layout
 * @param {string[]} names
 * @param {string[]} [labels]
 */
function axis(side, { order, short_names: shortNames }, names, labels) {
  const element = el('div', { className: side, ariaHidden: 'true' });
  const fullNames = order.map((i) => names[i]);
  /** @param {number} place */
  const isFound = (place, query = '') => query !== '' && fullNames[place].toLowerCase().includes(query);
  return {
    element,
    order,
    fullNames,
    /** @param {string} query */
    find: (query) => [...order.keys()].filter((place) => isFound(place, query)),
    /** @param {number} place */
    title: (place) => name(labels?.[order[place]] ? `${fullNames[place]} (${labels[order[place]]})` : fullNames[place]),
    /** @param {number} place */
    clamp: (place) => Math.min(Math.max(Math.floor(place), 0), order.length - 1),
    /**
     * @param {number} first
     * @param {number} length
     * @param {string} query
     */
    list(first, length, query) {
      element.style.paddingBlockStart = `calc(${first} * var(--cell))`;
      element.replaceChildren(
        ...shortNames
          .slice(first, first + length)
          .map((text, i) =>
            el('div', { title: fullNames[first + i], className: isFound(first + i, query) ? 'found' : '' }, text),
          ),
      );
    },
  };
}

/**
 * @param {import('api').Matrix} matrix
 * @param {import('api').HeatMap} map
 * @param {import('./pairs.js').OpenPair} [open]
 */
export function heatMap(matrix, map, open) {
  const rows = axis('rows', map.rows, matrix.names, matrix.labels);
  const columns = axis(
    'columns',
    map.columns,
    matrix.columns ?? matrix.names,
    matrix.columns ? matrix.column_labels : matrix.labels,
  );
  const picture = el('img', { src: `data:image/png;base64,${map.picture}`, alt: '', draggable: false });
  const cursor = el('div', { className: 'cursor', hidden: true });
  const grid = el(
    'div',
    'grid',
    el('div', 'corner'),
    columns.element,
    rows.element,
    el('div', 'cells', picture, cursor),
  );
  grid.style.setProperty('--rows', String(rows.order.length));
  grid.style.setProperty('--columns', String(columns.order.length));
  const frame = el(
    'div',
    { className: 'heatmap', tabIndex: 0, role: 'application', ariaLabel: 'Heat map; the arrow keys read its cells' },
    grid,
  );
  const hint = `Point at a cell, or use the arrow keys.${open ? ' A click or Enter shows what the two share.' : ''}`;
  const readout = el('p', { className: 'readout pinned', role: 'status' }, hint);
  const zoom = el('input', { type: 'range', min: '0', max: '1', step: '0.02', value: '0' });
  const matches = el('span', { className: 'note', role: 'status' });
  let [row, column, cell, query] = [0, 0, 1, ''];

  /**
   * @param {number} atRow
   * @param {number} atColumn
   */
  const distance = (atRow, atColumn) => distanceAt(matrix, rows.order[atRow], columns.order[atColumn]);

  /**
   * @param {number} toRow
   * @param {number} toColumn
   */
  function point(toRow, toColumn) {
    [row, column] = [rows.clamp(toRow), columns.clamp(toColumn)];
    readout.replaceChildren(
      el('strong', {}, ncd(distance(row, column))),
      ' ',
      rows.title(row),
      ' and ',
      columns.title(column),
    );
    cursor.hidden = false;
    cursor.style.translate = `calc(${column} * var(--cell)) calc(${row} * var(--cell))`;
  }

  const openPair = () => open?.(rows.fullNames[row], columns.fullNames[column], distance(row, column));
  const revealCursor = () => cursor.scrollIntoView({ block: 'nearest', inline: 'nearest' });

  function resize() {
    /** @param {number} nameRoom */
    const fitting = (nameRoom) =>
      Math.min((frame.clientWidth - nameRoom) / columns.order.length, (TALLEST_MAP - nameRoom) / rows.order.length);
    const withNames = Math.min(Math.floor(fitting(NAME_ROOM)), LARGEST_CELL);
    const whole = withNames >= NAMED_CELL ? withNames : Math.min(fitting(0), NAMED_CELL - 1);
    cell = whole * (LARGEST_CELL / whole) ** zoom.valueAsNumber;
    grid.style.setProperty('--cell', `${cell}px`);
    grid.classList.toggle('named', cell >= NAMED_CELL);
    grid.classList.toggle('shrunk', cell * devicePixelRatio < 1);
    listNames();
  }

  function listNames() {
    /** @param {number} room */
    const inSight = (room) => (cell < NAMED_CELL ? 0 : Math.ceil(room / cell) + 1);
    rows.list(Math.floor(frame.scrollTop / cell), inSight(frame.clientHeight), query);
    columns.list(Math.floor(frame.scrollLeft / cell), inSight(frame.clientWidth), query);
  }

  /**
   * Points at the first name that matches, where it meets its nearest neighbour.
   * @param {string} typed
   */
  function find(typed) {
    query = typed;
    const [inRows, inColumns] = [rows.find(query), matrix.columns ? columns.find(query) : []];
    matches.textContent = query && count(inRows.length + inColumns.length, 'match', 'matches');
    const cells =
      inRows.length > 0
        ? columns.order.map((_, place) => [inRows[0], place]).filter(([a, b]) => matrix.columns || a !== b)
        : inColumns.slice(0, 1).flatMap((found) => rows.order.map((_, place) => [place, found]));
    if (cells.length > 0) {
      const nearest = cells.reduce((a, b) => (distance(b[0], b[1]) < distance(a[0], a[1]) ? b : a));
      while (cell < NAMED_CELL) {
        zoom.stepUp();
        resize();
      }
      point(nearest[0], nearest[1]);
      frame.scrollTo(
        (column + 0.5) * cell - (frame.clientWidth - NAME_ROOM) / 2,
        (row + 0.5) * cell - (frame.clientHeight - NAME_ROOM) / 2,
      );
    }
    listNames();
  }

  /** @param {MouseEvent} event */
  function pointAt({ clientX, clientY }) {
    const box = picture.getBoundingClientRect();
    point((clientY - box.top) / cell, (clientX - box.left) / cell);
  }

  frame.onscroll = listNames;
  picture.onpointermove = pointAt;
  picture.onclick = (event) => {
    pointAt(event);
    openPair();
  };
  frame.onkeydown = (event) => {
    const move = MOVES[event.key];
    if (!move && event.key !== 'Enter') return;
    event.preventDefault();
    if (!move) return openPair();
    const step = event.shiftKey ? 10 : 1;
    point(row + step * move[0], column + step * move[1]);
    revealCursor();
  };
  zoom.oninput = () => {
    const across = (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth;
    const down = (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight;
    resize();
    frame.scrollTo(
      across * frame.scrollWidth - frame.clientWidth / 2,
      down * frame.scrollHeight - frame.clientHeight / 2,
    );
    listNames();
  };
  const tools = el(
    'div',
    'actions map-tools',
    el('span', 'actions', findBox('Find a name', find), matches),
    el('label', 'key', 'Zoom', zoom),
    shadeKey(map),
  );
  new ResizeObserver(() => frame.clientWidth && resize()).observe(tools);
  return el('div', 'stack', tools, frame, readout);
}
