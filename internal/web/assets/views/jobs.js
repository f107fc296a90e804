// Lists the jobs, and keeps the unfinished ones up to date.

import { json, pathOf, pause, send } from '../lib/api.js';
import { curlPanel } from '../lib/curl.js';
import { el } from '../lib/dom.js';
import { pagedTable } from '../lib/pages.js';
import { page } from './computation.js';
import { isActive, progressOf, when } from './progress.js';

/** @typedef {import('api').Job} Job */

/** @returns {import('../main.js').View} */
export function jobsView() {
  const call = { path: 'jobs' };
  const list = pagedTable({ call, key: 'jobs', columns: ['Job', 'State', 'Sent', { number: '' }], cells, empty: 'There is no job. “Run as a job” in a view starts one.' });
  /** @type {Map<string, (job: Job) => void>} Rows are changed in place, so that the keyboard's focus stays. */
  const unfinished = new Map();

  /**
   * @param {Job} job
   * @returns {import('../lib/dom.js').Child[]}
   */
  function cells(job) {
    const path = pathOf('jobs', job.id);
    const state = el('span');
    const cancel = list.action('Cancel', job.id, async () => update(await json({ method: 'POST', path: `${path}/cancel` })));
    const remove = list.action('Delete', job.id, async () => {
      if (!confirm('Delete this job and its result?')) return;
      await send({ method: 'DELETE', path });
      unfinished.delete(job.id);
      await list.load();
    });
    /** @param {Job} now */
    function update(now) {
      state.replaceChildren(progressOf(now));
      cancel.hidden = !isActive(now);
      if (cancel.hidden) unfinished.delete(job.id);
    }
    unfinished.set(job.id, update);
    update(job);
    return [el('a', { href: `#${path}` }, `${job.kind} `, el('code', {}, job.id)), state, when(job.created_at), el('span', 'row-actions', cancel, remove)];
  }

  return {
    element: page('Jobs', 'A job goes on when this page is closed, and its link stays good until the job expires.',
      el('div', 'card stack', list.element, curlPanel(() => call).element)),
    async show(signal) {
      unfinished.clear();
      await list.load();
      for (await pause(); !signal.aborted; await pause()) {
        if (unfinished.size === 0) continue;
        for (const job of (await json(call, signal)).jobs) unfinished.get(job.id)?.(job);
      }
    },
  };
}
