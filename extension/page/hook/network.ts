// Reports what the page sends by fetch, XHR and WebSocket, and what comes back.
import { type RequestReport, unhookedId } from './messages.ts';
import type { Patches } from './patches.ts';

/** A body that says "no" is short. Longer ones are not looked into. */
const MAX_BODY = 20_000;
const MAX_SENT = 2000;

let lastId = 0;

const shortText = (body: unknown): string => (typeof body === 'string' && body.length <= MAX_BODY ? body : '');
const isWrite = (method: string): boolean => !/^(?:GET|HEAD)$/i.test(method);

/** Returns an id if our input caused this request. */
function begin(
  patches: Patches,
  request: Pick<RequestReport, 'method' | 'url' | 'manner'>,
  sent: unknown,
): string | undefined {
  const id = `request${++lastId}`;
  const body = typeof sent === 'string' ? sent.slice(0, MAX_SENT) : '';
  return patches.tell({ kind: 'request', id, ...request, body }) ? id : undefined;
}

function describeFetch(
  input: unknown,
  init: RequestInit | undefined,
): Pick<RequestReport, 'method' | 'url' | 'manner'> {
  const request = input instanceof Request ? input : undefined;
  const opaque = (init?.mode ?? request?.mode) === 'no-cors';
  const keepalive = init?.keepalive ?? request?.keepalive;
  return {
    method: String(init?.method ?? request?.method ?? 'GET'),
    url: request?.url ?? String(input),
    manner: opaque ? 'opaque' : keepalive ? 'keepalive' : 'plain',
  };
}

/** Not a stream, which may never end, and not a file. */
function mayHoldVerdict({ headers }: Response): boolean {
  const type = headers.get('content-type') ?? '';
  const length = headers.get('content-length');
  if (Number(length) > MAX_BODY) return false;
  return /[/+]json\b/.test(type) || (length !== null && type.startsWith('text/'));
}

function followFetch(patches: Patches): void {
  const readText = Response.prototype.text;
  const responses = new WeakMap<object, string | undefined>();

  function followBody(response: Response, id: string): void {
    const tellBody = (text: string): boolean => patches.tell({ kind: 'response body', id, text: shortText(text) });
    // A body that breaks off says nothing either way.
    readText.call(response.clone()).then(tellBody, () => tellBody(''));
  }

  function onResponse(response: Response, id: string, method: string): void {
    const bodyFollows = isWrite(method) && mayHoldVerdict(response);
    patches.tell({ kind: 'response', id, status: response.status, bodyFollows });
    if (bodyFollows) followBody(response, id);
  }

  /** The page's first look at a response is where work that was not seen to begin is seen to go on. */
  function onUnhookedResponse(response: Response): void {
    responses.set(response, undefined);
    const id = unhookedId(response.url);
    const bodyFollows = mayHoldVerdict(response);
    if (!patches.tell({ kind: 'unhooked response', id, status: response.status, bodyFollows })) return;
    responses.set(response, id);
    if (bodyFollows) followBody(response, id);
  }

  function noteRead(response: unknown): void {
    if (!(response instanceof Response) || !patches.listening) return;
    if (!responses.has(response) && response.url && !response.bodyUsed && !response.body?.locked)
      onUnhookedResponse(response);
    const id = responses.get(response);
    if (id) patches.tell({ kind: 'response read', id });
  }

  patches.wrap(window, 'fetch', (call, args) => {
    const answer = call(...args) as Promise<Response>;
    if (!patches.listening) return answer;
    const init = args[1] as RequestInit | undefined;
    const request = describeFetch(args[0], init);
    const id = begin(patches, request, init?.body);
    return answer.then(
      (response) => {
        // Known from here on, so that the hook's own look at it is not taken for the page's.
        responses.set(response, undefined);
        if (id) onResponse(response, id, request.method);
        else patches.tell({ kind: 'running' });
        responses.set(response, id);
        return response;
      },
      (error) => {
        if (id && error?.name === 'AbortError') patches.tell({ kind: 'cleared', id });
        else if (id) patches.tell({ kind: 'response', id, status: 0, bodyFollows: false });
        throw error;
      },
    );
  });

  for (const property of ['ok', 'status']) {
    patches.wrapGetter(Response.prototype, property, (read, _, response) => {
      noteRead(response);
      return read();
    });
  }

  for (const reader of ['json', 'text', 'blob', 'arrayBuffer']) {
    patches.wrap(Response.prototype, reader, (call, args, response) => {
      noteRead(response);
      const body = call(...args) as Promise<unknown>;
      if (!responses.has(response as object)) return body;
      const id = responses.get(response as object) && `body${++lastId}`;
      if (id) patches.tell({ kind: 'timer', id, delay: 0 });
      return body.finally(() => patches.tell({ kind: 'running', id }));
    });
  }
}

function textOfAnswer(request: XMLHttpRequest): string {
  return shortText(request.responseType === 'json' ? JSON.stringify(request.response) : request.response);
}

function followXhr(patches: Patches): void {
  const opened = new WeakMap<object, { method: string; url: string }>();
  patches.wrap(XMLHttpRequest.prototype, 'open', (call, args, request) => {
    opened.set(request as object, { method: String(args[0]), url: String(args[1]) });
    return call(...args);
  });

  const aborted = new WeakSet<object>();
  patches.wrap(XMLHttpRequest.prototype, 'abort', (call, args, request) => {
    aborted.add(request as object);
    return call(...args);
  });

  patches.wrap(XMLHttpRequest.prototype, 'send', (call, args, self) => {
    const request = self as XMLHttpRequest;
    const target = opened.get(request);
    if (!target || !patches.listening) return call(...args);
    aborted.delete(request);
    const id = begin(patches, { ...target, manner: 'plain' }, args[0]);
    const onChange = (): void => {
      if (request.readyState !== request.DONE) return;
      request.removeEventListener('readystatechange', onChange, true);
      if (!id) {
        patches.tell({ kind: 'running' });
      } else if (request.status === 0 && aborted.has(request)) {
        patches.tell({ kind: 'cleared', id });
      } else {
        const bodyFollows = isWrite(target.method);
        patches.tell({ kind: 'response', id, status: request.status, bodyFollows });
        if (bodyFollows) patches.tell({ kind: 'response body', id, text: textOfAnswer(request) });
      }
    };
    request.addEventListener('readystatechange', onChange, true);
    return call(...args);
  });
}

function followSockets(patches: Patches): void {
  const ids = new WeakMap<WebSocket, string>();
  const idOf = (socket: WebSocket): string => {
    const known = ids.get(socket);
    if (known) return known;
    const id = `socket${++lastId}`;
    ids.set(socket, id);
    const onMessage = ({ data }: MessageEvent): boolean =>
      patches.tell({ kind: 'socket message', id, text: shortText(data) });
    socket.addEventListener('message', onMessage, { signal: patches.signal });
    return id;
  };
  patches.wrap(WebSocket.prototype, 'send', (call, args, self) => {
    const result = call(...args);
    const socket = self as WebSocket;
    // Chrome drops what is sent on a closed socket without a word.
    const isOpen = socket.readyState === WebSocket.OPEN;
    if (isOpen) patches.tell({ kind: 'socket sent', id: idOf(socket), url: socket.url });
    else patches.tell({ kind: 'socket closed', url: socket.url });
    return result;
  });
}

export function followNetwork(patches: Patches): void {
  followFetch(patches);
  followXhr(patches);
  followSockets(patches);
}
