// Shows the close pairs of a set, and the groups that they form.

import { button, el, findBox, inParts, item, longTable, name, nodes, opener } from '../lib/dom.js';
import { count, number, percent } from '../lib/words.js';
import { downloads } from './downloads.js';
import { gauge } from './gauge.js';
import { isAtHand, pairOpener } from './pairs.js';

/** @typedef {import('api').Groups['pairs'][number]} Pair */

const MOST_NAMED = 20;

/**
 * @param {Pair[]} pairs
 * @param {Map<string, string | undefined>} excerpts By name.
 * @param {import('./pairs.js').OpenPair} [open]
 */
function pairTable(pairs, excerpts, open) {
  const hasOverlap = pairs[0].x_in_y !== undefined;
  const shares = hasOverlap ? ['First in second', 'Second in first', 'Identity'] : [];
  return longTable(
    ['First', 'Second', 'Distance', ...shares.map((heading) => ({ number: heading }))],
    pairs,
    (pair) => {
      const openPair = open && (() => open(pair.x, pair.y, pair.ncd));
      const figures = [pair.x_in_y, pair.y_in_x, pair.identity].slice(0, shares.length);
      return [
        ...[pair.x, pair.y].map((side) => item({ name: side, excerpt: excerpts.get(side) }, openPair)),
        gauge(pair.ncd),
        ...figures.map((share, i) => el('span', {}, el('span', 'narrow-only', `${shares[i]} `), percent(share ?? 0))),
      ];
    },
  );
}

/**
 * @param {import('api').Groups} result
 * @param {import('./source.js').Source} source
 */
export function showGroups(result, source) {
  const { pairs, groups, threshold } = result;
  const open = pairOpener(source.origin, 'items', isAtHand(source.origin, 'against') ? 'against' : 'items');
  const [selection, pairList, groupList] = [
    el('div', { className: 'actions selection', role: 'status' }),
    el('div', 'pairs'),
    el('div'),
  ];
  const excerpts = new Map(groups.flatMap((group) => group.names.map((member, i) => [member, group.excerpts?.[i]])));
  /** @type {number | undefined} */
  let chosenGroup;
  let sought = '';
  /** @param {string} member */
  const isSought = (member) => `${member}\n${excerpts.get(member) ?? ''}`.toLowerCase().includes(sought);

  function drawPairs() {
    const listed = pairs.filter(
      (pair) => (chosenGroup ?? pair.group) === pair.group && (isSought(pair.x) || isSought(pair.y)),
    );
    const ofGroup = chosenGroup === undefined ? '' : ` of group ${chosenGroup + 1}`;
    const title = `${count(listed.length, 'pair')}${ofGroup}, the closest first`;
    selection.replaceChildren(
      ...nodes([
        el('h2', {}, title),
        chosenGroup !== undefined && button('Show all', () => choose(undefined), 'small'),
      ]),
    );
    pairList.replaceChildren(listed.length > 0 ? pairTable(listed, excerpts, open) : '');
  }

  /** @param {number | undefined} group */
  function choose(group) {
    chosenGroup = group;
    drawPairs();
    selection.scrollIntoView({ block: 'center' });
  }

  /** @param {number} index */
  function groupCard(index) {
    const { names, labels = [] } = groups[index];
    const unnamed = names.length - MOST_NAMED;
    return el(
      'div',
      'stack group',
      el(
        'div',
        {},
        opener(`Group ${index + 1}: ${count(names.length, 'item')}`, () => choose(index)),
      ),
      excerpts.get(names[0]) && el('bdi', 'excerpt note', excerpts.get(names[0])),
      el(
        'div',
        'names',
        ...names.slice(0, MOST_NAMED).map((member, i) => name(labels[i] ? `${member} (${labels[i]})` : member)),
        unnamed > 0 && `and ${number(unnamed)} more`,
      ),
    );
  }

  function draw() {
    drawPairs();
    groupList.replaceChildren(
      inParts(
        'groups',
        [...groups.keys()].filter((index) => groups[index].names.some(isSought)),
        groupCard,
      ),
    );
  }

  const find = findBox('Find an item', (typed) => {
    sought = typed;
    draw();
  });
  draw();
  const found = result.pairs_found;
  return [
    el(
      'div',
      'card stack',
      el(
        'p',
        'headline',
        el('strong', {}, count(found, 'pair')),
        ` at ${threshold} or nearer among ${count(result.items, 'item')}`,
        found > 0 && `, in ${count(groups.length, 'group')}`,
      ),
      el(
        'p',
        'note',
        result.exhaustive
          ? 'Every pair was measured.'
          : 'An index chose the pairs to measure. Each distance is exact, but a close pair may be missing.',
        found === 0 && ' A larger distance finds looser kin.',
        found > 0 && open && ' A click on a pair shows what the two share.',
      ),
      downloads(source),
    ),
    pairs.length > 0 && el('div', 'card stack', el('div', 'heading', selection, find), pairList),
    groups.length > 0 && el('div', 'card stack', el('h2', {}, 'Groups, the largest first'), groupList),
  ];
}
