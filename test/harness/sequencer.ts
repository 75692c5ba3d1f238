import { readFileSync } from 'node:fs';
import { BaseSequencer } from 'vitest/node';

const sharesStack = ({ moduleId }) => readFileSync(moduleId, 'utf8').includes('useSharedStack(');

/** A shared stack stays up until its worker ends, so the files that start a stack of their own go first. */
export class SharedStackLast extends BaseSequencer {
  async sort(files) {
    const sorted = await super.sort(files);
    return [...sorted.filter((file) => !sharesStack(file)), ...sorted.filter(sharesStack)];
  }
}
