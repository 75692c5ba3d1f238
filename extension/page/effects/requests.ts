// What one step sent by fetch, XHR or WebSocket, and how the site answered.
import { maskText, maskUrl } from '../../../runtime/common/mask.ts';
import { quote } from '../../../runtime/common/quote.ts';
import { type HookReport, type RequestReport, unhookedId } from '../hook/messages.ts';
import { readAnswer } from './answers.ts';

/** Such a name never excuses a refusal. It only keeps a success that the page ignores from counting as an effect. */
const NAMED_LIKE_STATISTICS =
  /(?:^|[/._-])(?:analytics|beacons?|collect|events?|hit|impressions?|logs?|logging|metrics?|ping|pixel|rum|stats?|statistics|telemetry|track|tracking)(?:$|[/._-])/i;
const GRAPHQL_QUERY = /"query"\s*:\s*"(?:\s|\\n)*(?:query\b|\{)/;
const OPERATION = /"(?:operationName|method|action)"\s*:\s*"([^"]{1,80})"/;
const MAX_REQUESTS = 200;
/** Later answers are those of a poll, and later messages on a socket are other news. */
const FOLLOWED_ANSWERS = 3;

interface Request {
  label: string;
  url: string;
  /** The same for a second try at the same thing, where one address serves many operations. */
  operation: string;
  ownSite: boolean;
  writes: boolean;
  keepalive: boolean;
  /** It may be only statistics, or not this step's at all, so its success proves nothing. */
  doubtful: boolean;
  out: boolean;
  status?: number;
  refusedInBody?: boolean;
  reason?: string;
  /** The page looked at the answer. */
  read?: boolean;
  /** Its outcome was in the step's line. */
  told?: boolean;
}

/**
 * A host without its subdomains, where `co.uk` and the like keep one more label. The list of public suffixes is too
 * large to load into every page, and this decides only whose requests count as evidence, never what is allowed.
 */
function approximateSite(host: string): string {
  if (/^[\d.]+$|:/.test(host)) return host;
  return host
    .split('.')
    .slice(/\.(?:com?|org|net|gov|edu|ac)\.[a-z]{2}$/.test(host) ? -3 : -2)
    .join('.');
}

const isOwnSite = (url: URL): boolean =>
  approximateSite(url.hostname) === approximateSite(URL.parse(origin)?.hostname ?? '');

function hasFailed({ status, refusedInBody, keepalive, read }: Request): boolean {
  // What is sent to outlive the page, and whose answer the page ignores, is statistics.
  if (status === undefined || (keepalive && !read)) return false;
  return status === 0 || status >= 400 || refusedInBody === true;
}

function outcomeOf(request: Request): string {
  const { label, status, refusedInBody, reason } = request;
  if (!status) return `${label} got no answer`;
  const why = reason && hasFailed(request) ? `: ${quote(maskText(reason), 120)}` : '';
  return `${label} returned ${status}${refusedInBody && status < 400 ? ' with an error' : ''}${why}`;
}

export class Requests {
  /** When the site last answered a write, by request or socket. */
  answeredAt = 0;
  readonly #requests = new Map<string, Request>();
  /** How many messages have come on each socket since the step sent on it. */
  readonly #sockets = new Map<string, number>();
  readonly #reported = new Set<string>();
  #answers = 0;
  #socketRefusal: string | undefined;
  #socketRefusalTold = false;

  has(id: string): boolean {
    return this.#requests.has(id);
  }

  /** Whether the hook has told of a request to this address, be it statistics or not. */
  wasReported(url: string): boolean {
    return this.#reported.has(url);
  }

  isUnanswered(id: string): boolean {
    const request = this.#requests.get(id);
    return request !== undefined && request.status === undefined;
  }

  get isAnyOut(): boolean {
    return this.#all.some(({ out }) => out);
  }

  /** A write to the page's own site that has no answer yet. */
  get writeOut(): string | undefined {
    return this.#writes.find(({ out, keepalive }) => out && !keepalive)?.label;
  }

  get usedSocket(): boolean {
    return this.#sockets.size > 0;
  }

  get awaitsSocket(): boolean {
    return [...this.#sockets.values()].includes(0);
  }

  /** Whether anything was sent that may change what a site stores. */
  get wrote(): boolean {
    return this.usedSocket || this.#all.some(({ writes, keepalive, read }) => writes && (!keepalive || read));
  }

  get successes(): string[] {
    return this.#succeeded.filter(({ doubtful, read }) => !doubtful || read).map(outcomeOf);
  }

  get doubtfulSuccesses(): string[] {
    return this.#succeeded.filter(({ doubtful, read }) => doubtful && !read).map(outcomeOf);
  }

  get failures(): string[] {
    const failed = this.#all.filter((request) => hasFailed(request) && !request.told).map(outcomeOf);
    return this.#socketRefusal && !this.#socketRefusalTold ? [this.#socketRefusal, ...failed] : failed;
  }

  /** The writes that the page's own site turned down, and that no second try has got through. */
  get refusals(): string[] {
    const refused = this.#refused.map(outcomeOf);
    return [...new Set(this.#socketRefusal ? [this.#socketRefusal, ...refused] : refused)].slice(0, 3);
  }

  /** The addresses of the refused writes, if none of them got any answer. A blocker may have stopped those. */
  get unanswered(): string[] {
    const refused = this.#refused;
    return this.#socketRefusal || refused.some(({ status }) => status) ? [] : refused.map(({ url }) => url);
  }

  get #all(): Request[] {
    return [...this.#requests.values()];
  }

  get #writes(): Request[] {
    return this.#all.filter(({ ownSite, writes }) => ownSite && writes);
  }

  get #succeeded(): Request[] {
    return this.#all.filter(
      (each) => each.ownSite && !each.told && each.status && each.status < 400 && !hasFailed(each),
    );
  }

  get #refused(): Request[] {
    const writes = this.#writes;
    const wasMadeGood = ({ operation, status }: Request, index: number): boolean =>
      isWorthRetrying(status ?? 0) &&
      writes.slice(index + 1).some((later) => later.operation === operation && later.status && !hasFailed(later));
    return writes.filter((request, index) => hasFailed(request) && !wasMadeGood(request, index));
  }

  /** `traced` is false for a request that came while the step was open, from a task of unknown cause. */
  begin({ id, method, url: address, manner, body }: RequestReport, traced: boolean): boolean {
    const url = URL.parse(address, document.baseURI);
    if (!url?.protocol.startsWith('http') || this.#requests.size >= MAX_REQUESTS) return false;
    url.hash = '';
    if (id !== unhookedId(address) && this.#reported.size < MAX_REQUESTS) this.#reported.add(url.href);
    const ownSite = isOwnSite(url);
    const verb = method.toUpperCase().replace(/\W/g, '');
    const writes = !/^(?:GET|HEAD)$/.test(verb) && !GRAPHQL_QUERY.test(body);
    const isNamedLikeStatistics = NAMED_LIKE_STATISTICS.test(url.hostname + url.pathname);
    const isStatistics = ownSite ? manner === 'opaque' : manner !== 'plain' || isNamedLikeStatistics;
    if (isStatistics || (!traced && !(ownSite && writes))) return false;
    const where = maskUrl(url.origin + url.pathname).slice(ownSite ? url.origin.length : 0);
    this.#requests.set(id, {
      label: `${verb} ${quote(where, 80)}`,
      url: url.href,
      operation: `${verb} ${url.pathname} ${OPERATION.exec(body)?.[1] ?? ''}`,
      ownSite,
      writes,
      keepalive: manner === 'keepalive',
      doubtful: !traced || isNamedLikeStatistics || manner === 'keepalive',
      out: true,
    });
    return true;
  }

  note(report: HookReport): void {
    if (report.kind === 'socket sent') this.#sockets.set(report.id, 0);
    if (report.kind === 'socket message') this.#onSocketMessage(report.id, report.text);
    if (report.kind === 'socket closed') this.#onSocketClosed(report.url);
    const request = 'id' in report ? this.#requests.get(report.id ?? '') : undefined;
    if (!request) return;
    if (report.kind === 'cleared') request.out = false;
    if (report.kind === 'response read') request.read = true;
    if (report.kind === 'response') {
      request.status = Number(report.status);
      request.out = report.bodyFollows;
      if (request.writes && ++this.#answers <= FOLLOWED_ANSWERS) this.answeredAt = performance.now();
    }
    if (report.kind === 'response body') {
      const { refused, reason } = readAnswer(report.text);
      request.refusedInBody = refused && request.writes;
      request.reason = reason;
      request.out = false;
    }
  }

  /** What has been told in the step's line is not told again as a late effect. */
  markTold(): void {
    for (const request of this.#all) request.told = !request.out;
    this.#socketRefusalTold = this.#socketRefusal !== undefined;
  }

  #onSocketMessage(id: string, text: string): void {
    const replies = this.#sockets.get(id);
    if (replies === undefined || replies >= FOLLOWED_ANSWERS) return;
    this.#sockets.set(id, replies + 1);
    this.answeredAt = performance.now();
    const { refused, reason } = readAnswer(text);
    if (refused)
      this.#socketRefusal ??= `the site's socket answered with an error${reason && `: ${quote(maskText(reason), 120)}`}`;
  }

  #onSocketClosed(address: string): void {
    const url = URL.parse(address);
    if (url && isOwnSite(url)) this.#socketRefusal ??= "it was sent on the site's socket, which is closed";
  }
}

/** After any other refusal, a later request to the same address is another write, not a second try. */
function isWorthRetrying(status: number): boolean {
  return status < 400 || status >= 500 || [401, 403, 408, 409, 412, 419, 429].includes(status);
}
