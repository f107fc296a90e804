// Plots one series of a sweep. The pointer or the arrow keys read its values.

import { el, name, shape } from '../lib/dom.js';
import { ncd, size } from '../lib/words.js';

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [320, 190, 30, 312, 6, 168];

/** @param {import('api').SweepSeries} series */
export function curve(series) {
  const { points, near_copy_points: nearCopy = [], acceptable_up_to: limit } = series;
  const values = [...points, ...nearCopy].map((point) => point.ncd);
  const [low, high, longest] = [
    Math.min(0, ...values),
    Math.max(1, ...values) + 0.05,
    Math.max(series.tested_up_to, 1),
  ];
  /** @param {number} n */
  const x = (n) => LEFT + (n / longest) * (RIGHT - LEFT);
  /** @param {number} value */
  const y = (value) => BOTTOM - ((value - low) / (high - low)) * (BOTTOM - TOP);
  /** @param {typeof points} line Its last point is doubled, so that a lone one is drawn too. */
  const through = (line) => [...line, ...line.slice(-1)].map((point) => `${x(point.n)},${y(point.ncd)}`).join(' ');

  const marker = shape('circle', { class: 'marker', r: 0 });
  const plot = shape(
    'svg',
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      tabindex: 0,
      role: 'application',
      'aria-label': 'Curve; the arrow keys read its values',
    },
    shape('rect', { class: 'region', x: LEFT, y: TOP, width: x(limit ?? longest) - LEFT, height: BOTTOM - TOP }),
    ...[0, 0.5, 1].flatMap((value) => [
      shape('line', { class: 'grid', x1: LEFT, x2: RIGHT, y1: y(value), y2: y(value) }),
      shape('text', { x: LEFT - 6, y: y(value) + 4, 'text-anchor': 'end' }, value),
    ]),
    ...['start', 'middle', 'end'].map((anchor, i) =>
      shape('text', { x: x((i * longest) / 2), y: BOTTOM + 17, 'text-anchor': anchor }, i && size((i * longest) / 2)),
    ),
    shape('polyline', { class: 'line', points: through(points) }),
    shape('polyline', { class: 'line near', points: through(nearCopy) }),
    marker,
  );

  const verdict =
    limit === null
      ? 'Acceptable as far as tested'
      : limit === 0
        ? 'Acceptable at no size'
        : `Acceptable up to ${size(limit)}`;
  const readout = el('p', { className: 'readout', role: 'status' }, verdict);
  let current = -1;
  /** @param {number} index -1 for none. */
  function point(index) {
    const at = points[(current = index)];
    marker.setAttribute('r', at ? '4' : '0');
    readout.textContent = at
      ? `${size(at.n)}: ${ncd(at.ncd)}${nearCopy[index] ? `, near-copy ${ncd(nearCopy[index].ncd)}` : ''}`
      : verdict;
    if (at) marker.setAttribute('transform', `translate(${x(at.n)} ${y(at.ncd)})`);
  }
  plot.onpointermove = plot.onpointerdown = (event) => {
    const box = plot.getBoundingClientRect();
    const gaps = points.map(({ n }) => Math.abs(x(n) - ((event.clientX - box.left) / box.width) * WIDTH));
    point(gaps.indexOf(Math.min(...gaps)));
  };
  plot.onmouseleave = plot.onblur = () => point(-1);
  plot.onkeydown = (event) => {
    const next = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: points.length }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    point(Math.min(Math.max(next, 0), points.length - 1));
  };
  return el('figure', 'curve', el('figcaption', {}, name(series.name), el('span', {}, series.codec)), readout, plot);
}
