import { knownIn, knownSecrets } from '../../../runtime/common/known-secrets.ts';
import type { companionApi } from '../../page/companion/api.ts';
import type { PageApi } from '../../page/main.ts';

type Api = typeof companionApi & Pick<PageApi, 'contentsToSearch' | 'rememberSecrets'>;
type Reply<Method extends keyof Api> = Promise<NonNullable<Awaited<ReturnType<Api[Method]>>> | undefined>;

export interface PagePlace {
  tabId: number;
  frameId: number;
  documentId: string;
  url: string;
}

/** The documents of a tab, the top one first. */
export async function documentsOf(tabId: number): Promise<PagePlace[]> {
  const frames = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
  return frames
    .filter(({ documentLifecycle }) => documentLifecycle === 'active')
    .toSorted((one, other) => one.parentFrameId - other.parentFrameId)
    .map(({ frameId, documentId, url }) => ({ tabId, frameId, documentId, url }));
}

const NEEDS_READER: Array<keyof Api> = ['currentPage', 'textWithin'];
const GIVES_TEXT: Array<keyof Api> = [...NEEDS_READER, 'selected', 'underMenu', 'pick'];

/** Calls the page script in a document on which there may be no lease. */
export async function inPage<Method extends keyof Api>(
  place: PagePlace,
  method: Method,
  ...args: Parameters<Api[Method]>
): Reply<Method> {
  const files = ['sentinel.js', 'page.js', ...(NEEDS_READER.includes(method) ? ['reader.js'] : [])];
  await chrome.scripting.executeScript({ ...targetOf(place), files });
  if (GIVES_TEXT.includes(method)) await maskSecretsIn(place);
  return call(place, method, ...args);
}

const targetOf = ({ tabId, documentId }: PagePlace) => ({
  target: { tabId, documentIds: [documentId] },
  injectImmediately: true,
});

/** The page script cuts text to length, and the broker would not recognise a secret that was cut in two. */
async function maskSecretsIn(place: PagePlace): Promise<void> {
  if (knownSecrets().length === 0) return;
  const held = knownIn((await call(place, 'contentsToSearch'))?.text ?? '');
  if (held.length > 0) await call(place, 'rememberSecrets', held);
}

async function call<Method extends keyof Api>(
  place: PagePlace,
  method: Method,
  ...args: Parameters<Api[Method]>
): Reply<Method> {
  const [reply] = await chrome.scripting.executeScript({
    ...targetOf(place),
    args: [place.documentId, method, args as never[]],
    func: (document: string, name: string, given: never[]): unknown => {
      reinsSentinel.document = document;
      return reinsSentinel.api[name]?.(...given);
    },
  });
  return (reply?.result ?? undefined) as never;
}
