// Lists the jobs, and keeps the list up to date.

import { isOutage, pathOf, pause, send } from '../lib/api.js';
import { curlPanel } from '../lib/curl.js';
import { el } from '../lib/dom.js';
import { waiting } from '../lib/notices.js';
import { pagedTable, rowAction } from '../lib/pages.js';
import { page } from './computation.js';
import { isActive, progressOf, settingsOf, subjectOf, when } from './progress.js';

/** @returns {import('../main.js').View} */
export function jobsView() {
  const call = () => ({ path: 'jobs' });
  const list = pagedTable({
    call,
    key: 'jobs',
    columns: ['Job', 'State', 'Sent', { number: '' }],
    cells,
    empty: () => 'There is no job. “Run as a job” in a view starts one.',
  });
  const outage = Object.assign(waiting('The server is away, so this list may be old. Trying again…'), { hidden: true });

  /**
   * @param {import('api').Job} job
   * @returns {import('../lib/dom.js').Child[]}
   */
  function cells(job) {
    const path = pathOf('jobs', job.id);
    const cancel = rowAction('Cancel', job.id, async () => {
      await send({ method: 'POST', path: `${path}/cancel` });
      await list.load();
    });
    const remove = rowAction('Delete', job.id, async () => {
      if (!confirm('Delete this job and its result?')) return;
      await send({ method: 'DELETE', path });
      await list.load();
    });
    const title = el('a', { href: `#${path}` }, subjectOf(job));
    return [
      el('div', {}, title, el('div', 'note', settingsOf(job))),
      progressOf(job),
      when(job.created_at),
      el('span', 'row-actions', isActive(job) && cancel, remove),
    ];
  }

  return {
    element: page(
      'Jobs',
      'A job goes on when this page is closed, and its link stays good until the job expires.',
      el('div', 'card stack', outage, list.element, curlPanel(call).element),
    ),
    async show(signal) {
      for (; !signal.aborted; await pause()) {
        if (document.hidden) continue;
        try {
          await list.load();
          outage.hidden = true;
        } catch (error) {
          if (!isOutage(error)) throw error;
          outage.hidden = false;
        }
      }
    },
  };
}
