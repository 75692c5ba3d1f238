import { EventEmitter } from 'node:events';
import { expect, test } from 'vitest';
import { Screen } from '../../runtime/common/screen.ts';

test('a still page is asked for one more picture after a resize, and otherwise for none', async () => {
  const events = new EventEmitter();
  const page = {
    on: (event, listener) => events.on(event, listener),
    async send(method) {
      const frame = { data: '', sessionId: 1, metadata: { deviceWidth: 480, deviceHeight: 255 } };
      if (method === 'Page.startScreencast') events.emit('Page.screencastFrame', frame);
      return { currentIndex: 0, entries: [] };
    },
  };
  const pictures = [];
  const screen = new Screen(page, { picture: (picture) => pictures.push(picture), surround() {} });
  async function rest() {
    for (let round = 0; round < 6; round++) await screen.catchUp();
  }

  await screen.start();
  await rest();
  expect(pictures).toHaveLength(1);

  screen.noteResize();
  await rest();
  expect(pictures).toHaveLength(2);
});
