import { auditExample } from '../examples.js';
import { computationView } from './computation.js';

export const auditView = () =>
  computationView({
    operation: 'audit',
    title: 'Audit codecs on your files',
    summary:
      'Tries the axioms of a normal compressor and the properties of a distance, and names the files that break them.',
    verb: 'Audit',
    inputs: [
      {
        field: 'files',
        title: 'Three or more inputs',
        hint: 'Drop files, a folder or an archive',
        missing: 'Add the files to try the codecs on.',
        many: true,
        corpus: 'corpus',
      },
    ],
    options: ['codec', 'sample'],
    initial: { codec: 'mix,gzip,bzip2' },
    example: auditExample,
  });
