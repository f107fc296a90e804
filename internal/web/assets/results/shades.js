// Paints distances, a pixel each, in the shades of the server's heat map.

import { el } from '../lib/dom.js';

const STOPS = ['#0d1b4c', '#1e549e', '#2e9ab2', '#96d3b9', '#fafae2'];
const SHADES = 256;

/** @param {HTMLCanvasElement} canvas */
const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));

/** Returns a canvas with each shade once, from near to far. */
export function shadeKey() {
  const key = el('canvas', { width: SHADES, height: 1 });
  const context = contextOf(key);
  const gradient = context.fillStyle = context.createLinearGradient(0, 0, SHADES, 0);
  STOPS.forEach((stop, i) => gradient.addColorStop(i / (STOPS.length - 1), stop));
  context.fillRect(0, 0, SHADES, 1);
  return key;
}

/**
 * Returns the ends of the scale. The nearest hundredth share the darkest shade, so that a few twins do not flatten the rest.
 * @param {number[][]} distances
 */
export function spanOf(distances) {
  const step = Math.ceil(distances.length / 100);
  const sample = Float64Array.from(distances.flatMap((row, i) => i % step ? [] : row.toSpliced(i, 1))).sort();
  const high = Math.ceil(sample[sample.length - 1] * 100) / 100;
  return { low: Math.min(Math.floor(sample[Math.floor(sample.length / 100)] * 100) / 100, high - 0.01), high };
}

/**
 * @param {number[][]} distances
 * @param {number[]} order
 * @param {{low: number, high: number}} span
 */
export function paint(distances, order, { low, high }) {
  const shades = new Uint32Array(contextOf(shadeKey()).getImageData(0, 0, SHADES, 1).data.buffer);
  const picture = new ImageData(order.length, order.length);
  const pixels = new Uint32Array(picture.data.buffer);
  let at = 0;
  for (const i of order) {
    for (const j of order) pixels[at++] = shades[Math.floor(Math.min(Math.max((distances[i][j] - low) / (high - low), 0), 1) * (SHADES - 1))];
  }
  const canvas = el('canvas', { width: order.length, height: order.length });
  contextOf(canvas).putImageData(picture, 0, 0);
  return canvas;
}
