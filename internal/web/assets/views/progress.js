// Shows how far a job is.

import { el } from '../lib/dom.js';

/** @param {import('api').Job} job */
export const isActive = ({ state }) => state === 'queued' || state === 'running';

/** @param {import('api').Job} job */
export function progressOf(job) {
  const { done, total } = job.progress;
  const bar = isActive(job) && el('progress', { ariaLabel: 'Progress', ...total > 0 && { max: total, value: done } });
  return el('span', 'progress', el('span', `state ${job.state}`, job.state), bar, bar && total > 0 && `${Math.floor(100 * done / total)}%`);
}

/** @param {string} time */
export const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
