// Shows a result, of a direct call or of a job alike, in the way of its kind.

import { el } from '../lib/dom.js';
import { warnings } from '../lib/notices.js';
import { size } from '../lib/words.js';
import { showAudit } from './audit.js';
import { showClassification } from './classification.js';
import { showDistance } from './distance.js';
import { downloads } from './downloads.js';
import { showExplanation } from './explanation.js';
import { showGroups } from './groups.js';
import { intake } from './intake.js';
import { showMatrix } from './matrix.js';
import { showOverlap } from './overlap.js';
import { warningsOf } from './queries.js';
import { showSearch } from './search.js';
import { LARGEST_SHOWN } from './source.js';
import { showSweep } from './sweep.js';
import { showTree } from './tree.js';

/** @typedef {import('./source.js').Source} Source */
/** @typedef {import('../lib/dom.js').Child[]} Sections */

/** @type {Record<string, (result: any, source: Source) => Sections | Promise<Sections>>} */
const VIEWS = {
  ncd: showDistance,
  overlap: showOverlap,
  groups: showGroups,
  matrix: showMatrix,
  tree: showTree,
  search: showSearch,
  classify: showClassification,
  sweep: showSweep,
  audit: showAudit,
  explain: showExplanation,
};

/** These say in their own words what can be relied on. To find a codec wanting is the point of a sweep or an audit. */
const WITH_VERDICT = ['ncd', 'sweep', 'audit'];

/**
 * @param {unknown} _
 * @param {Source} source
 */
const showDownloads = (_, source) => [
  el('div', 'card stack', el('p', {}, 'This page has no view of this kind of result.'), downloads(source)),
];

/**
 * @param {Source} source
 * @param {import('../lib/notices.js').Healer} [healer]
 */
export async function showResult(source, healer) {
  const answer = await source.showable();
  if (!answer) {
    return el(
      'div',
      'card stack',
      el('p', {}, `The result is over ${size(LARGEST_SHOWN)}, too large to show here.`),
      downloads(source),
    );
  }
  const result = JSON.parse(await answer.text());
  const sections = await (VIEWS[source.kind] ?? showDownloads)(result, source);
  source.signal.throwIfAborted();
  const isSpoilt = result.reliable === false && !WITH_VERDICT.includes(source.kind);
  return el(
    'div',
    'stack loose',
    isSpoilt && el('p', 'notice warning unreliable', el('strong', {}, 'This result is not to be relied on.')),
    warnings(warningsOf(result, source), healer),
    intake(result),
    ...sections,
  );
}
