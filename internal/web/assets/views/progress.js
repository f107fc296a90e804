// Shows what a job is, and how far.

import { el, wrapped } from '../lib/dom.js';
import { phrase } from '../lib/words.js';

/** @type {Record<string, string | undefined>} The computations whose names are no nouns. */
const NOUNS = { ncd: 'Distance', classify: 'Classification', explain: 'Explanation' };

/** @param {import('api').Job} job */
export const subjectOf = ({ kind, subject }) =>
  wrapped(`${NOUNS[kind] ?? phrase(kind)}${subject ? ` of ${subject}` : ''}`);

/** @param {import('api').Job} job */
export const isActive = ({ state }) => state === 'queued' || state === 'running';

/** @param {import('api').Job} job */
export function progressOf(job) {
  const { done, total } = job.progress;
  const bar = isActive(job) && el('progress', { ariaLabel: 'Progress', ...(total > 0 && { max: total, value: done }) });
  return el(
    'span',
    'progress',
    el('span', `state ${job.state}`, job.state),
    bar,
    bar && total > 0 && `${Math.floor((100 * done) / total)}%`,
  );
}

/** @param {import('api').Job} job */
export const settingsOf = ({ options = {} }) =>
  wrapped(
    Object.entries(options)
      .map(([option, value]) => `${option}: ${value}`)
      .join(', '),
  );

/** @param {string} time */
export const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
