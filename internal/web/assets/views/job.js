// Follows one job, and then shows its result.

import { events, isOutage, json, pathOf, pause, send } from '../lib/api.js';
import { curlPanel } from '../lib/curl.js';
import { button, el, nodes } from '../lib/dom.js';
import { attempt, problem, waiting } from '../lib/notices.js';
import { showResult } from '../results/result.js';
import { kept } from '../results/source.js';
import { sentJobs } from './computation.js';
import { isActive, progressOf, settingsOf, subjectOf, when } from './progress.js';

/**
 * Returns the call that made a job, as far as it can be made again. One that was sent elsewhere has its inputs here
 * only if all of them are corpora: without its template, a pair would show other passages than the job counted.
 * @param {import('api').Job} job
 * @returns {import('../lib/api.js').Call}
 */
function originOf({ id, kind, subject = '', options }) {
  const isOnCorpora = subject.split('; ').every((input) => input.startsWith('corpus '));
  return sentJobs.get(id) ?? { path: kind, options: isOnCorpora ? options : {} };
}

/**
 * @param {string} id
 * @returns {import('../main.js').View}
 */
export function jobView(id) {
  const path = pathOf('jobs', id);
  const resultCall = { path: `${path}/result` };
  const [summary, state, result] = [el('div', 'note'), el('div'), el('div', 'result')];
  const cancel = button('Cancel the job', () =>
    attempt(result, () => send({ method: 'POST', path: `${path}/cancel` })),
  );
  const card = el(
    'div',
    { className: 'card stack', hidden: true },
    el('div', 'actions', state, cancel),
    curlPanel(() => resultCall).element,
  );

  /** @param {import('api').Job} job */
  function update(job) {
    summary.replaceChildren(
      ...nodes([
        subjectOf(job),
        `, sent ${when(job.created_at)}`,
        job.expires_at && `, kept until ${when(job.expires_at)}`,
        el('div', {}, settingsOf(job)),
      ]),
    );
    state.replaceChildren(progressOf(job));
    cancel.hidden = !isActive(job);
    card.hidden = false;
    return job;
  }

  /** @param {AbortSignal} signal */
  async function follow(signal) {
    for (; ; await pause()) {
      try {
        let job = update(await json({ path }, signal));
        if (isActive(job)) {
          for await (const event of events({ path: `${path}/events` }, signal)) job = update(event);
        }
        if (!isActive(job)) return job;
      } catch (error) {
        card.hidden = signal.aborted || !isOutage(error);
        if (card.hidden) throw error;
        state.replaceChildren(waiting('Waiting for the server…')); // a job outlives a restart
      }
    }
  }

  return {
    element: el(
      'section',
      'stack loose',
      el('div', {}, el('h1', {}, el('a', { href: '#jobs' }, 'Jobs'), ' / ', el('bdi', 'name', id)), summary),
      card,
      result,
    ),
    async show(signal) {
      const job = await follow(signal);
      if (job.state === 'failed') result.replaceChildren(problem(job.error?.detail));
      if (job.state !== 'succeeded') return;
      result.replaceChildren(waiting('Fetching the result…'));
      await attempt(result, async () =>
        result.replaceChildren(await showResult(kept(resultCall, originOf(job), signal))),
      );
    },
  };
}
