// A form that makes one call: it sends, cancels, shows the curl line, and puts a refusal by its cause.

import { Refusal } from '../lib/api.js';
import { curlPanel } from '../lib/curl.js';
import { button, el } from '../lib/dom.js';
import { problem, remark, waiting } from '../lib/notices.js';
import { entries } from './entries.js';

/** @typedef {import('../lib/api.js').Call} Call */

/**
 * @typedef {object} Run One press of a button.
 * @property {Call} call
 * @property {AbortSignal} signal Ends at Cancel, or when the next call starts.
 * @property {import('../lib/notices.js').Healer} healer
 */

/**
 * @typedef {object} Behaviour
 * @property {string} verb
 * @property {(options: Record<string, string>) => Pick<Call, 'path' | 'options'>} target
 * @property {() => import('./entries.js').Filling} example
 * @property {(run: Run) => Promise<Node>} answer
 * @property {(run: Run) => Promise<unknown>} [submitJob]
 * @property {boolean} [stores] Whether the call changes stored data, and so must end before another starts.
 */

/** The options that these refusals are about. Others name theirs in words. */
const OPTION_OF = new Map([
  ['unknown_codec', 'codec'],
  ['unknown_level', 'codec'],
  ['unknown_corpus', 'corpus'],
  ['empty_corpus', 'corpus'],
]);

/** @param {unknown} error */
const optionOf = (error) =>
  error instanceof Refusal && (OPTION_OF.get(error.code) ?? /^option (\w+) /.exec(error.message)?.[1]);

/**
 * @param {Call} a
 * @param {Call} b
 */
function isSameCall(a, b) {
  /** @param {Call} call */
  const pieces = ({ path, options, parts = [] }) => [
    path,
    JSON.stringify(options),
    ...parts.flatMap((part) => [part.field, part.name, part.text ?? part.content]),
  ];
  const [first, second] = [pieces(a), pieces(b)];
  return first.length === second.length && first.every((piece, i) => piece === second[i]);
}

/** @param {Behaviour & import('./entries.js').Layout} design */
export function callForm({ verb, target, example, answer, submitJob, stores, ...layout }) {
  const form = el('form', 'card stack');
  const entered = entries(form, layout);
  const [status, undo] = [el('div'), el('div')];
  const result = el('div', 'result');
  const outdated = Object.assign(
    remark(
      'The form has changed since this result.',
      button('Run again', () => run(), 'small'),
    ),
    { hidden: true },
  );
  outdated.classList.add('outdated');
  const curl = curlPanel(call);
  let running = new AbortController();
  /** @type {Call | undefined} The one whose result is shown or awaited. */
  let shownCall;
  const cancel = Object.assign(
    button('Cancel', () => running.abort(), 'cancel'),
    { hidden: true },
  );
  const starters = [
    el('button', 'primary', verb),
    ...(submitJob ? [button('Run as a job', () => run(true), 'job')] : []),
    button('Try an example', runExample, 'example'),
  ];
  form.append(undo, status, el('div', 'actions', ...starters, cancel), curl.element);
  form.onsubmit = (event) => {
    event.preventDefault();
    run();
  };
  form.oninput = () => {
    curl.refresh();
    markIfOutdated();
  };

  /** @returns {Call} */
  function call() {
    const { options, parts } = entered.given();
    return { method: 'POST', ...target(options), parts };
  }

  function markIfOutdated() {
    outdated.hidden = !shownCall || isSameCall(shownCall, call());
    result.classList.toggle('old', !outdated.hidden);
  }

  /** @type {Call | undefined} The example as it was filled in. */
  let exampleCall;

  function runExample() {
    const isUsersOwn = !entered.isEmpty() && !(exampleCall && isSameCall(exampleCall, call()));
    if (isUsersOwn) {
      const earlier = entered.held();
      const restore = button(
        'Bring it back',
        () => {
          entered.fill(earlier);
          undo.replaceChildren();
        },
        'small restore',
      );
      undo.replaceChildren(remark('The example took the place of what you had entered.', restore));
    }
    entered.fill(example());
    exampleCall = call();
    return run();
  }

  /** @type {import('../lib/notices.js').Healer} */
  function healer(cure) {
    if (cure === 'job') return submitJob && (() => run(true));
    if (!entered.input(cure.option)) return undefined;
    return () => {
      entered.set({ [cure.option]: cure.value });
      return run();
    };
  }

  /** @param {unknown} error */
  function showRefusal(error) {
    const option = optionOf(error);
    const input = option && entered.input(option);
    if (!input) {
      status.replaceChildren(problem(error, healer));
      status.scrollIntoView({ block: 'nearest' });
      return;
    }
    input.ariaInvalid = 'true';
    input.closest('.field')?.after(problem(error, healer));
    input.closest('details')?.setAttribute('open', '');
    input.focus();
  }

  /** Clears the last complaints, and returns whether the form has all that it needs. */
  function validate() {
    for (const old of form.querySelectorAll('.problem')) old.remove();
    for (const old of form.querySelectorAll('[aria-invalid]')) old.ariaInvalid = null;
    const missing = entered.missing();
    if (!missing) return form.reportValidity();
    missing.element.append(problem(missing.role.missing));
    /** @type {HTMLElement | null} */ (missing.element.querySelector('textarea, button'))?.focus();
    return false;
  }

  /** @param {boolean} isLocked */
  function lock(isLocked) {
    for (const starter of starters) starter.disabled = isLocked;
  }

  async function run(asJob = false) {
    if (starters[0].disabled || !validate()) return;
    running.abort();
    const own = (running = new AbortController());
    const started = { call: call(), signal: own.signal, healer };
    shownCall = asJob || stores ? undefined : started.call;
    markIfOutdated();
    lock(asJob || Boolean(stores));
    result.replaceChildren(waiting('Working…'));
    cancel.hidden = false;
    try {
      if (asJob) await submitJob?.(started);
      result.replaceChildren(asJob ? '' : await answer(started));
      result.firstElementChild?.firstElementChild?.scrollIntoView({ block: 'nearest' });
    } catch (error) {
      if (own !== running) return;
      result.replaceChildren();
      shownCall = undefined;
      markIfOutdated();
      if (!own.signal.aborted || stores) showRefusal(error);
    }
    lock(false);
    cancel.hidden = true;
  }

  return { element: el('div', 'stack loose', form, outdated, result), show: entered.refresh, fill: entered.fill };
}
