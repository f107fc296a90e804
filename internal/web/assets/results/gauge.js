// Shows a number between 0 and 1 with a bar beside it.

import { el } from '../lib/dom.js';
import { ncd } from '../lib/words.js';

/** @param {number} value */
export const gauge = (value, text = ncd(value)) =>
  el('span', 'gauge', el('span', {}, text), el('meter', { value, ariaHidden: 'true' }));
