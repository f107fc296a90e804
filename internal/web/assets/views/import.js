// The form that imports files into a corpus.

import { textField } from '../controls/fields.js';
import { callForm } from '../controls/form.js';
import { manyExample } from '../examples.js';
import { json, pathOf, Refusal, send } from '../lib/api.js';
import { el, name } from '../lib/dom.js';
import { remark, warnings } from '../lib/notices.js';
import { count, number, size } from '../lib/words.js';
import { intake } from '../results/intake.js';
import { LABELS_FILE } from './computation.js';

/**
 * @param {import('api').Import} done
 * @param {import('../lib/notices.js').Healer} [healer]
 */
const report = (done, healer) =>
  el(
    'div',
    'stack loose',
    el(
      'p',
      { className: 'card', role: 'status' },
      `Stored ${count(done.stored, 'member')} (${size(done.bytes)}) in `,
      el('a', { href: `#${pathOf('corpora', done.corpus)}` }, name(done.corpus)),
      done.replaced > 0 && `, ${number(done.replaced)} of them in the place of older ones`,
      '.',
    ),
    warnings(done.warnings ?? [], healer),
    intake(done),
  );

/** crypto.randomUUID is missing on plain HTTP. */
const freshKey = () => crypto.getRandomValues(new BigUint64Array(2)).join('-');

/**
 * Asks the server to drop an import, and resolves to whether that was in time. Hanging up alone would not tell: the
 * files may have left the browser, and still be on their way.
 * @param {import('../lib/api.js').Call} call
 */
async function withdraw({ path, headers }) {
  try {
    await send({ method: 'POST', path: `${path}/cancel`, headers });
    return true;
  } catch (error) {
    if (error instanceof Refusal && error.code === 'already_stored') return false;
    throw new Error('The server did not confirm the cancellation, so the files may have been stored.', {
      cause: error,
    });
  }
}

/** @param {() => Promise<unknown>} changed Is told when the corpora may have changed. */
export function importForm(changed) {
  const corpusName = textField('corpus', 'Into the corpus', 'a new or an old name');
  corpusName.input.required = true;
  const form = callForm({
    operation: 'corpora/{corpus}/import',
    verb: 'Import',
    target: ({ corpus = 'NAME', ...options }) => ({ path: pathOf('corpora', corpus.trim(), 'import'), options }),
    inputs: [
      {
        field: 'files',
        title: 'Files to import',
        hint: 'Drop files, folders, archives, FASTA, CSV, TSV or JSON Lines',
        missing: 'Add the files to import.',
        many: true,
        keepsFolder: true,
      },
    ],
    moreInputs: [LABELS_FILE],
    ownFields: [corpusName],
    options: ['label'],
    example: () => ({ ...manyExample(), options: { corpus: 'example-tales' } }),
    stores: true,
    async answer({ call, signal }) {
      const keyed = { ...call, headers: { 'Idempotency-Key': freshKey() } };
      let outcome;
      try {
        outcome = report(await json(keyed, signal));
      } catch (error) {
        if (!signal.aborted) throw error;
        if (await withdraw(keyed)) return remark('The import was cancelled, and nothing was stored.');
        outcome = remark('It was too late to cancel: the files have been stored.');
      }
      // The options were for these files, and could cut up the next ones.
      form.fill({ options: { corpus: corpusName.input.value } });
      await changed();
      return outcome;
    },
  });
  return form.element;
}
