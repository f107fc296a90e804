// Shows the view that the address names, as in #cluster or #jobs/ID.

import { problem } from './lib/notices.js';
import { showAccount } from './views/account.js';
import { auditView } from './views/audit.js';
import { classifyView } from './views/classify.js';
import { clusterView } from './views/cluster.js';
import { compareView } from './views/compare.js';
import { corporaView } from './views/corpora.js';
import { corpusView } from './views/corpus.js';
import { explainView } from './views/explain.js';
import { groupsView } from './views/groups.js';
import { jobView } from './views/job.js';
import { jobsView } from './views/jobs.js';
import { searchView } from './views/search.js';
import { sweepView } from './views/sweep.js';

/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {(shown: AbortSignal) => Promise<unknown>} show Brings it up to date, until the user leaves it.
 */

/** @type {Map<string, View>} These are made once, and so keep what was entered. */
const views = new Map(
  Object.entries({
    compare: compareView(),
    groups: groupsView(),
    cluster: clusterView(),
    search: searchView(),
    classify: classifyView(),
    sweep: sweepView(),
    audit: auditView(),
    explain: explainView(),
    corpora: corporaView(),
    jobs: jobsView(),
  }),
);
const details = new Map([
  ['corpora', corpusView],
  ['jobs', jobView],
]);

const main = /** @type {HTMLElement} */ (document.querySelector('main'));
let shown = new AbortController();

async function route() {
  shown.abort();
  const { signal } = (shown = new AbortController());
  const [asked, id] = location.hash.slice(1).split('/');
  const name = views.has(asked) ? asked : 'compare';
  for (const link of document.querySelectorAll('nav a')) {
    link.ariaCurrent = link.getAttribute('href') === `#${name}` ? 'page' : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · ncdserver`;
  }
  try {
    const view = /** @type {View} */ ((id && details.get(name)?.(decodeURIComponent(id))) || views.get(name));
    main.replaceChildren(view.element);
    await view.show(signal);
  } catch (error) {
    if (!signal.aborted) main.prepend(problem(error));
  }
}

addEventListener('hashchange', () => {
  route();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
// A file that misses its target would otherwise replace the page, and all that was entered.
for (const type of ['dragover', 'drop']) {
  addEventListener(type, (event) => {
    if (/** @type {DragEvent} */ (event).dataTransfer?.types.includes('Files')) event.preventDefault();
  });
}
// The second click of a double click would do the same again, or press whatever the first one has put in its place.
addEventListener(
  'click',
  (event) => {
    if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest('button:not(.more, .cross)'))
      return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
showAccount(/** @type {HTMLElement} */ (document.querySelector('#account')));
route();
