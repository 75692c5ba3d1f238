import type { seeingMethods } from '../../../runtime/protocol/seeing-link.ts';
import type { TabCommands } from '../leased-tab.ts';
import { locateFocus, startOf } from '../locate.ts';
import { extract, frameTree, markdown, search } from './gather.ts';
import { controlsInShot, screenshot } from './screenshot.ts';
import { view } from './view.ts';

export const seeingCommands: TabCommands<typeof seeingMethods> = {
  'see.look': (tab, request) => tab.foreignFrames.repeating(() => view(tab, request)),
  'see.controls': controlsInShot,
  'see.screenshot': (tab, request) => tab.foreignFrames.repeating(() => screenshot(tab, request)),
  'see.frames': async (tab) => frameTree(await tab.frames.top()),
  'see.origin': async (tab, { target }) => (await (target ? startOf(tab, target) : locateFocus(tab))).frame.origin,
  async 'see.search'(tab, { target, query }) {
    const { frame, region } = await startOf(tab, target);
    return search(frame, query, region);
  },
  async 'see.markdown'(tab, { target, article }) {
    const { frame, region } = await startOf(tab, target);
    return markdown(frame, { region, article });
  },
  async 'see.extract'(tab, { target, css, attribute }) {
    const { frame, region } = await startOf(tab, target);
    return extract(frame, { css, attribute, region });
  },
};
