import { explainExample } from '../examples.js';
import { computationView } from './computation.js';

export const explainView = () =>
  computationView({
    operation: 'explain',
    title: 'See a compressor work',
    summary: 'Two small models show, step by step, how a window or a block hides what two strings share.',
    verb: 'Explain',
    inputs: [
      {
        field: 'x',
        title: 'First string, x',
        hint: 'Type a short text',
        missing: 'Type a short text here.',
        typed: true,
      },
      { field: 'y', title: 'Second string, y', hint: 'Leave empty for x again', typed: true },
    ],
    options: ['model', 'window', 'lookahead', 'block'],
    example: explainExample,
  });
