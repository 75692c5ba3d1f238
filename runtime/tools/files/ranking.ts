import type { Medium } from '../../protocol/developer-link.ts';

const AD_HOST =
  /(^|\.)(doubleclick|googlesyndication|googleadservices|google-analytics|googletagmanager|2mdn|adnxs|adsrvr|amazon-adsystem|criteo|taboola|outbrain|scorecardresearch|moatads|pubmatic|rubiconproject)\.\w+$|^(ads?|adserver|pixel|beacons?|analytics|tracking)\./;
const AD_PATH = /\/(ads?|adverts?|pagead|preroll|vast|beacons?|pixel|tracking)(\/|\.gif$|$)/i;
const BEACON_PIXELS = 2;
const BEACON_BYTES = 100;

export const isStream = ({ kind }: Medium): boolean => kind === 'hls' || kind === 'dash';

export function isAdOrBeacon({ url, kind, advert, width, height, bytes }: Medium): boolean {
  const { hostname, pathname } = new URL(url);
  const tiny = width && height ? Math.max(width, height) <= BEACON_PIXELS : Boolean(bytes && bytes < BEACON_BYTES);
  return Boolean(advert) || AD_HOST.test(hostname) || AD_PATH.test(pathname) || (kind === 'image' && tiny);
}

function folderOf(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname.slice(0, pathname.lastIndexOf('/') + 1);
}

/** The stream that this probably belongs to: a player fetches the main playlist, then the rest from its folder or below. */
export function parentStreamOf(medium: Medium, found: Medium[]): Medium | undefined {
  const isElement = medium.area > 0 || medium.seconds !== undefined;
  if (medium.kind === 'image' || (isElement && !isStream(medium))) return undefined;
  return found
    .slice(0, found.indexOf(medium))
    .find(
      (stream) =>
        isStream(stream) &&
        stream.document === medium.document &&
        (!isStream(medium) || stream.kind === medium.kind) &&
        medium.url.startsWith(folderOf(stream.url)),
    );
}

const tier = (medium: Medium): number => (medium.kind === 'image' ? 2 : medium.kind === 'audio' ? 1 : 0);

/** The main player's first: video before audio before images, then the largest on screen. Ties keep their order. */
export function byProminence(one: Medium, other: Medium): number {
  return tier(one) - tier(other) || other.area - one.area || Number(isStream(other)) - Number(isStream(one));
}
