// Follows one job, and then shows its result.

import { events, json, pathOf, pause, Refusal, send } from '../lib/api.js';
import { curlPanel } from '../lib/curl.js';
import { button, el } from '../lib/dom.js';
import { attempt, problem, waiting } from '../lib/notices.js';
import { showResult } from '../results/result.js';
import { isActive, progressOf, when } from './progress.js';

/**
 * @param {string} id
 * @returns {import('../main.js').View}
 */
export function jobView(id) {
  const path = pathOf('jobs', id);
  const resultCall = { path: `${path}/result` };
  const [summary, state, result] = [el('p', 'note'), el('div'), el('div', 'result')];
  const cancel = button('Cancel the job', () => attempt(result, () => send({ method: 'POST', path: `${path}/cancel` })));
  const card = el('div', { className: 'card stack', hidden: true }, el('div', 'actions', state, cancel), curlPanel(() => resultCall).element);

  /** @param {import('api').Job} job */
  function update(job) {
    summary.textContent = `${job.kind}, sent ${when(job.created_at)}${job.expires_at ? `, kept until ${when(job.expires_at)}` : ''}`;
    state.replaceChildren(progressOf(job));
    cancel.hidden = !isActive(job);
    card.hidden = false;
    return job;
  }

  /** @param {AbortSignal} signal */
  async function follow(signal) {
    let job = update(await json({ path }, signal));
    while (isActive(job)) {
      try {
        for await (const event of events({ path: `${path}/events` }, signal)) job = update(event);
      } catch (error) {
        if (signal.aborted || error instanceof Refusal && error.code) throw error;
        state.replaceChildren(waiting('Waiting for the server…')); // a job outlives a restart
      }
      if (isActive(job)) await pause();
    }
    return job;
  }

  return {
    element: el('section', 'stack loose', el('div', {}, el('h1', {}, el('a', { href: '#jobs' }, 'Jobs'), ' / ', el('bdi', 'name', id)), summary), card, result),
    async show(signal) {
      const job = await follow(signal);
      if (job.state === 'failed') result.replaceChildren(problem(job.error?.detail));
      if (job.state !== 'succeeded') return;
      result.replaceChildren(waiting('Fetching the result…'));
      await attempt(result, async () => result.replaceChildren(await showResult(job.kind, resultCall, signal)));
    },
  };
}
