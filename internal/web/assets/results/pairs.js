// Opens the passages that two items of a result share.

import { send } from '../lib/api.js';
import { el, name, overlay } from '../lib/dom.js';
import { attempt, waiting } from '../lib/notices.js';
import { takenBy } from '../lib/spec.js';
import { ncd } from '../lib/words.js';
import { passages } from './overlap.js';
import { TYPED_NAME } from './queries.js';

/** @typedef {import('../lib/api.js').Call} Call */
/** @typedef {(x: string, y: string, distance: number) => unknown} OpenPair */

/** Where a computation takes each set of items from: parts of one name, or the corpus that an option names. */
const SETS = {
  items: { field: 'files', corpus: 'corpus' },
  against: { field: 'against_files', corpus: 'against' },
  queries: { field: 'files', corpus: 'query_corpus' },
  searched: { field: 'corpus_files', corpus: 'corpus' },
};

/** @typedef {keyof typeof SETS} SetName */

/**
 * Whether the page can still reach a set's items. It has no files of a job that was sent elsewhere.
 * @param {Call} origin
 * @param {SetName} set
 */
export const isAtHand = ({ options = {}, parts = [] }, set) =>
  SETS[set].corpus in options || parts.some((part) => part.field === SETS[set].field);

/**
 * Returns what makes one item of a set the x or the y of another call.
 * @param {Call} origin
 * @param {SetName} set
 * @param {string} item
 * @param {'x' | 'y'} side
 * @param {AbortSignal} signal
 * @returns {Promise<Required<Pick<Call, 'parts' | 'fields'>>>}
 */
async function asSide({ options = {}, parts = [] }, set, item, side, signal) {
  const corpus = options[SETS[set].corpus];
  if (corpus) return { parts: [], fields: { [`${side}_ref`]: `${corpus}/${item}` } };
  const files = parts.filter((part) => part.field === SETS[set].field);
  const whole = files.find((part) => (part.name || TYPED_NAME) === item);
  if (whole) return { parts: [{ ...whole, field: side }], fields: {} };
  // It is a row, a record or a file in an archive, which the server takes out again.
  const extraction = {
    method: 'POST',
    path: 'item',
    options: { ...takenBy('item', options), name: item },
    parts: files.map((part) => ({ ...part, field: 'files' })),
  };
  const content = await (await send(extraction, signal)).blob();
  return { parts: [{ field: side, name: item, content }], fields: {} };
}

/**
 * @param {Call} origin
 * @param {SetName} xSet
 * @param {SetName} ySet
 * @returns {OpenPair | undefined} Nothing where the items are out of reach.
 */
export function pairOpener(origin, xSet, ySet) {
  if (!isAtHand(origin, xSet) || !isAtHand(origin, ySet)) return undefined;
  return (x, y, distance) => {
    const place = el('div', {}, waiting('Fetching the two items…'));
    const signal = overlay([name(x), ' and ', name(y), `, at ${ncd(distance)}`], place);
    return attempt(place, async () => {
      const sides = await Promise.all([asSide(origin, xSet, x, 'x', signal), asSide(origin, ySet, y, 'y', signal)]);
      const template = (origin.parts ?? []).filter((part) => part.field === 'given');
      const parts = [...sides.flatMap((side) => side.parts), ...template];
      place.replaceChildren(
        passages({ parts, fields: { ...sides[0].fields, ...sides[1].fields }, options: origin.options }, signal),
      );
    });
  };
}
