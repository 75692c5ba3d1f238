import { expect, test } from 'vitest';
import { describeStep } from '../../runtime/tools/shared/reply.ts';

test.each(['There is no file.', 'There is no file. No input was sent.'])(
  'a refusal says once that nothing was sent: %s',
  (detail) => {
    expect(describeStep({ outcome: 'refused', code: 'NOT_FOUND', step: 'upload', detail })).toBe(
      'NOT_FOUND upload: There is no file. No input was sent.',
    );
  },
);
