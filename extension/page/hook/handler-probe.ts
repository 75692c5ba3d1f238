import { HANDLER_PROBE, PRESS_EVENTS } from '../../../runtime/common/handler-probe.ts';

/** Only the page's own world sees a handler such as `onclick`, which React also sets wherever it handles clicks. */
export function answerProbes(signal: AbortSignal): void {
  const answer = (event: Event): void => {
    const [target] = event.composedPath();
    if (target && PRESS_EVENTS.some((type) => Reflect.get(target, `on${type}`))) event.preventDefault();
  };
  addEventListener(HANDLER_PROBE, answer, { capture: true, signal });
}
