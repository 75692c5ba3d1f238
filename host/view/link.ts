import { logUnless } from '../../runtime/common/log.ts';
import { type ParamsOf, Peer } from '../../runtime/common/peer.ts';
import type { InputResult, Picture, Size, ViewInput } from '../../runtime/common/view-data.ts';
import type { Answer, Question } from '../../runtime/protocol/question.ts';
import { brokerForViewer, type ViewState, viewerForBroker } from '../../runtime/protocol/view-link.ts';

export interface Asked {
  question: Question;
  label: string;
  answer(answer: Answer): void;
}

/** The page's connection to the broker, and all that it has been told. */
export class Link {
  state: ViewState | undefined;
  /** The tab and the viewport of the picture on show. */
  drawn: (Size & { tab: string }) | undefined;
  pointer: { x: number; y: number } | undefined;
  questions: Asked[] = [];
  /** Why the person's last request came to nothing. */
  fault = '';
  lost = false;
  /** The person has entered the page, so their Tab key is its own. */
  inPage = false;
  /** The picture is shown at its own size, even if it then needs scrolling. */
  zoomed = false;
  onChange = (): void => {};
  readonly canvas = document.createElement('canvas');
  readonly #peer: Peer<typeof brokerForViewer, typeof viewerForBroker>;

  constructor() {
    const socket = new WebSocket(`ws://${location.host}${location.pathname}`);
    const opened = new Promise((resolve) => socket.addEventListener('open', resolve));
    this.#peer = new Peer({
      write: (frame) => void opened.then(() => socket.send(JSON.stringify(frame))),
      remote: brokerForViewer,
      served: viewerForBroker,
      handlers: {
        state: (state) => this.#receive(state),
        pointer: (pointer) => this.update({ pointer }),
        picture: (picture) => this.#draw(picture),
        ask: (asking, withdrawn) => this.#ask(asking, withdrawn),
      },
    });
    socket.addEventListener('message', ({ data }) => this.#peer.receive(JSON.parse(data)));
    socket.addEventListener('close', () => {
      this.#peer.close();
      this.update({ lost: true });
    });
  }

  update(change: Partial<Pick<Link, Shown>>): void {
    Object.assign(this, change);
    this.onChange();
  }

  watch(size: Size | null): void {
    this.#peer.notify('watch', size);
  }

  stay(tab: string | null): void {
    this.#peer.notify('stay', tab);
  }

  /** Input goes to the tab in the picture, which for a moment may not be the one that the broker has moved on to. */
  async input(input: ViewInput): Promise<InputResult | undefined> {
    if (!this.drawn) return undefined;
    return this.#peer
      .call('input', { tab: this.drawn.tab, input })
      .catch(logUnless(['pageGone', 'refused', 'disconnected'], 'pass on the input'));
  }

  /** A request whose failure the person is told of. */
  readonly request: (...call: Request) => void = (method, params) => {
    this.update({ fault: '' });
    this.#peer.call(method, params).catch((error: Error) => this.update({ fault: error.message }));
  };

  #receive(state: ViewState): void {
    const before = this.state?.shown;
    const { shown } = state;
    // A fault is about the page at which it came.
    if (shown?.tab !== before?.tab || shown?.surround.url !== before?.surround.url) this.fault = '';
    if (shown?.control !== 'agent') this.pointer = undefined;
    this.update({ state });
  }

  async #draw({ jpeg, ...drawn }: Picture & { tab: string }): Promise<null> {
    const image = new Image();
    await new Promise((onload, onerror) =>
      Object.assign(image, { onload, onerror, src: `data:image/jpeg;base64,${jpeg}` }),
    );
    const { canvas } = this;
    if (canvas.width !== image.width || canvas.height !== image.height) {
      canvas.width = image.width;
      canvas.height = image.height;
    }
    canvas.getContext('2d')?.drawImage(image, 0, 0);
    if (JSON.stringify(drawn) !== JSON.stringify(this.drawn))
      this.update({ drawn, ...(drawn.tab !== this.drawn?.tab && { pointer: undefined }) });
    return null;
  }

  async #ask(asking: Omit<Asked, 'answer'>, withdrawn: AbortSignal): Promise<Answer> {
    const answer = await new Promise<Answer>((resolve) => {
      withdrawn.addEventListener('abort', () => resolve('no'));
      this.update({ questions: [...this.questions, { ...asking, answer: resolve }] });
    });
    this.update({ questions: this.questions.filter(({ question }) => question !== asking.question) });
    return answer;
  }
}

type Shown = 'state' | 'drawn' | 'pointer' | 'questions' | 'fault' | 'lost' | 'inPage' | 'zoomed';
type Methods = typeof brokerForViewer;
type Request = { [Name in keyof Methods]: [method: Name, params: ParamsOf<Methods[Name]>] }[keyof Methods];
