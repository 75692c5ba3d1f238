import type { Handlers } from '../../../runtime/common/peer.ts';
import type { workerForBroker } from '../../../runtime/protocol/browser-link.ts';
import type { ownWorkerMethods } from '../../../runtime/protocol/own-link.ts';
import { leases } from '../leases.ts';
import { pause } from '../signal.ts';
import { startView, viewOf } from './live-view.ts';
import { readSignIn } from './sign-in.ts';

const ANSWER_MS = 5000;

/** A page that does not answer, because it is busy or shows a dialog, may hold anything. */
async function holdsUnsentText(tabId: number): Promise<boolean> {
  const asking = chrome.scripting
    .executeScript({
      target: { tabId, allFrames: true },
      injectImmediately: true,
      func: () => globalThis.reinsSentinel?.holdsUnsentText() ?? false,
    })
    .then(
      (frames) => frames.some(({ result }) => result),
      // Chrome runs no script in a blank page, an error page or a tab that has closed, and none of those has fields.
      () => false,
    );
  return Promise.race([asking, pause(ANSWER_MS).then(() => true)]);
}

export function ownCommands(ask: Handlers<typeof workerForBroker>['ask']): Handlers<typeof ownWorkerMethods> {
  return {
    'tabs.targets': async () =>
      (await chrome.debugger.getTargets()).flatMap(({ id, tabId }) => (tabId ? { chromeTab: tabId, target: id } : [])),
    'tabs.unsent': ({ chromeTab }) => holdsUnsentText(chromeTab),
    'view.start': ({ lease }) => startView(leases.get(lease)).then(() => null),
    'view.input': ({ lease, input }) => viewOf(lease)?.perform(input) ?? { leftPage: false },
    'view.stop': ({ lease }) => viewOf(lease)?.stop(),
    // The worker words the question and asks it itself, so that no broker can skip it.
    async 'signIn.copy'({ origin, site, label }, signal) {
      const text = {
        en:
          `Copy your sign-in for ${site} to the agent's own browser? It gets the cookies of that site and its ` +
          `subdomains and the local storage and IndexedDB of ${origin}, and can act as you there until you sign out.`,
        zh:
          `把你在 ${site} 的登录状态复制到智能体自己的浏览器吗？它将获得该网站及其子域名的 Cookie 和 ` +
          `${origin} 的本地存储和 IndexedDB，在你退出登录之前都能以你的身份操作。`,
      };
      const answer = await ask({ question: { kind: 'risk', text, offers: ['once'] }, label }, signal);
      return answer === 'once' ? readSignIn(origin, site) : null;
    },
  };
}
